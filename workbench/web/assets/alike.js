// After a correction: the open words that probably need the same one.

import { described } from "./choices.js";
import { dialog, element, greek } from "./dom.js";

// Resolves to the words that the person accepts.
export async function preview(cases, [lemma, tag]) {
  const boxes = cases.map(item => element("input", { type: "checkbox", checked: item.likely }));
  const rows = cases.map((item, at) => element(
    "label.case", {}, boxes[at], element("small", {}, item.citation),
    greek("span.left", element("span", {}, item.before.slice(-45))), greek("mark", item.printed), greek("span", item.after.slice(0, 45)),
  ));
  const title = element("span", {}, "Also ", greek("span", lemma), ", ", described(tag), "?");
  const hint = element("p.muted", {}, "Tab moves, and Space ticks. One undo takes them all back.");
  const accepted = await dialog(title, "Accept the ticked words", element("div.cases", {}, rows), hint);
  return accepted ? cases.filter((_, at) => boxes[at].checked) : [];
}
