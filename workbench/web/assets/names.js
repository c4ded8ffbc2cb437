// Marking a name, which may run over several words.

import { dialog, element, greek, menu } from "./dom.js";

export const KINDS = { PERS: "person", LOC: "place", GRP: "people" };
const LONGEST = 6;

// Resolves to pairs of a word and its new part in a name, or to null.
export async function editName(sentence, word) {
  let start = sentence.indexOf(word);
  while (start > 0 && sentence[start].entity.startsWith("I-")) start--;
  let before = 1;
  while (sentence[start + before]?.entity.startsWith("I-")) before++;
  const words = sentence.slice(start, start + Math.max(LONGEST, before));
  const [kindLabel, kind] = menu("names a", [...Object.entries(KINDS), ["", "nothing: it is no name"]], word.entity.slice(2) || "PERS", { name: "kind" });
  const spans = words.map((_, at) => [at + 1, words.slice(0, at + 1).map(other => other.text).join(" ")]);
  const [spanLabel, span] = menu("words", spans, before, { lang: "grc", name: "words" });
  if (!(await dialog(greek("span", words[0].token), "Save", element("div.fields", {}, kindLabel, spanLabel)))) return null;
  const length = Number(span.value);
  const part = at => (kind.value && at < length ? `${at ? "I" : "B"}-${kind.value}` : "");
  return words.slice(0, Math.max(length, before)).map((other, at) => [other, part(at)]);
}
