// A sentence's tree: words from left to right as in the text, and each below its head.

import { dialog, element, greek, menu, shape } from "./dom.js";
import { request } from "./server.js";

const relations = await request("/relations");
const [LEVEL, TOP, GAP] = [46, 34, 6];
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: '17px "Gentium Plus", serif' });

// `select` is called with the id of a word that is clicked, and `attach` when one is dragged onto another.
export function drawing(nodes, current, select, attach) {
  const byId = new Map(nodes.map(node => [node.id, node]));
  const depth = node => (node.head ? 1 + depth(byId.get(node.head)) : 0);
  const [places, ends] = [new Map(), []];
  let x = 0;
  for (const node of nodes) {
    const [level, half] = [depth(node), Math.max(ruler.measureText(node.form).width, 7 * node.relation.length + 10) / 2 + GAP];
    x = Math.max(x + 34, (ends[level] ?? 0) + half);
    ends[level] = x + half;
    places.set(node.id, { x, y: TOP + level * LEVEL, half });
  }
  const doubt = node => (node.confidence === 1 ? "verified" : node.confidence !== null && node.confidence < 0.7 ? "doubtful" : "");
  const arcs = nodes.filter(node => node.head !== null).map(node => {
    const own = places.get(node.id);
    const head = places.get(node.head) ?? { x: own.x, y: -7 };
    return shape("line", { class: doubt(node), x1: own.x, y1: own.y - 25, x2: head.x, y2: head.y + 7 });
  });
  const words = nodes.map(node => {
    const { x, y, half } = places.get(node.id);
    return shape(
      "g", { class: doubt(node), "data-node": node.id, "aria-current": node.id === current, transform: `translate(${x} ${y})` },
      shape("rect", { x: 2 - half, y: -25, width: 2 * half - 4, height: 32, rx: 5 }),
      shape("text", { class: "relation", y: -15 }, node.relation + { verified: " ✓", doubtful: " ?", "": "" }[doubt(node)]),
      shape("text", { y: 1 }, node.form), shape("title", {}, relations[node.relation] ?? ""),
    );
  });
  const picture = shape("svg", { width: Math.max(...ends.filter(Boolean)), height: TOP + (ends.length - 1) * LEVEL + 10, role: "img", "aria-label": "The sentence's tree" }, arcs, words);
  const idAt = event => Number(event.target.closest("[data-node]")?.dataset.node);
  let dragged = null;
  picture.onpointerdown = event => (event.preventDefault(), (dragged = idAt(event)));
  picture.onpointerup = event => {
    const target = idAt(event);
    if (dragged && target) dragged === target ? select(target) : attach(dragged, target);
    dragged = null;
  };
  return picture;
}

// Resolves to [head, relation], or to null.
export async function editArc(nodes, id, dropped) {
  const node = nodes.find(other => other.id === id);
  const heads = nodes.map((other, at) => [other.id, `${other.form} (${at + 1})`]).filter(([other]) => other !== id);
  const [headLabel, head] = menu("head", [[0, "none: it is a root"], ...heads], dropped ?? node.head ?? 0, { lang: "grc", name: "head" });
  const known = Object.entries({ ...(node.relation && { [node.relation]: "" }), ...relations });
  const options = known.map(([name, meaning]) => [name, meaning ? `${name}: ${meaning}` : name]);
  const [relationLabel, relation] = menu("relation", options, node.relation, { name: "relation", autofocus: Boolean(dropped) });
  const accepted = await dialog(greek("span", node.form), "Save", element("div.fields", {}, headLabel, relationLabel));
  return accepted ? [Number(head.value), relation.value] : null;
}
