// A word's readings, and the editor for any other.

import { dialog, element, greek, percent } from "./dom.js";
import { request } from "./server.js";

export const KEYS = 9;
const tagset = await request("/tagset");
const features = Object.keys(tagset.features);
const isNamed = tagset.name === "ud"; // NOUN|Case=Gen, and not n-s---fg-

function lettersOf(tag) {
  if (!isNamed) return Object.fromEntries(features.map((name, at) => [name, tag[at]]));
  const [pos, ...pairs] = tag.split("|");
  return { ...Object.fromEntries([...features.map(name => [name, "-"]), ...pairs.map(pair => pair.split("="))]), pos };
}

function tagOf(letters, kept) {
  if (!isNamed) return features.map(name => (kept.includes(name) ? letters[name] : "-")).join("");
  const names = kept.filter(name => name !== "pos" && letters[name] !== "-").sort((a, b) => a.localeCompare(b, "en"));
  return [letters.pos, ...names.map(name => `${name}=${letters[name]}`)].join("|");
}

// In plain words. What differs from the `rival` tag is emphasised.
export function described(tag, rival = tag) {
  const [letters, others] = [lettersOf(tag), lettersOf(rival)];
  return ["pos", ...tagset.spoken_order]
    .filter(name => letters[name] !== "-")
    .flatMap(name => [element(letters[name] === others[name] ? "span" : "strong", {}, tagset.features[name][letters[name]] ?? letters[name]), " "]);
}

export function choiceList(item, choose, shown = KEYS) {
  const [first, second = first] = item.choices;
  const rows = item.choices.slice(0, shown).map((choice, at) => {
    const rival = at ? first : second;
    const headword = encodeURIComponent(choice.lemma.replace(/#?\d+$/, ""));
    const lemma = element(choice.lemma === rival.lemma ? "a.lemma" : "a.lemma.differs", {
      lang: "grc", href: `https://logeion.uchicago.edu/${headword}`, target: "_blank", rel: "noreferrer", title: "Look up on Logeion",
      tabIndex: -1, onclick: event => event.stopPropagation(),
    }, choice.lemma);
    const labels = [choice.source !== "attested" && choice.source, ...choice.dialects].filter(Boolean);
    const bar = element("span.bar", {}, element("span"));
    bar.firstChild.style.width = `${100 * (choice.probability ?? 0)}%`;
    return element(
      "li", { onclick: () => choose(at) },
      element("kbd", {}, String(at + 1)), lemma,
      element("span.reading", {}, described(choice.tag, rival.tag), labels.map(label => element("small.label", {}, label)), choice.gloss && element("span.gloss", {}, choice.gloss)),
      element("span.share", {}, bar, choice.probability === null ? "" : percent(choice.probability)),
    );
  });
  return element("ol.choices", {}, rows);
}

// Resolves to [lemma, tag], or to null.
export async function edit(item) {
  const letters = lettersOf(item.choices[0].tag);
  const input = element("input", { lang: "grc", value: item.choices[0].lemma, required: true, maxLength: 80, autocomplete: "off", spellcheck: false });
  const [completions, fields] = [element("ul.completions", { role: "listbox" }), element("div.fields")];

  const fitting = () => ["pos", ...tagset.fits.find(fit => Object.entries(fit.when).every(([name, allowed]) => (isNamed ? allowed === letters[name] : allowed.includes(letters[name]))))?.features ?? []];
  const drawFields = focused => {
    fields.replaceChildren(...fitting().map(name => {
      const values = Object.entries({ ...(name !== "pos" && { "-": "none" }), ...tagset.features[name] });
      const options = values.map(([value, word]) => element("option", { value, selected: value === letters[name] }, word));
      const onchange = event => ((letters[name] = event.target.value), drawFields(name));
      return element("label", {}, name === "pos" ? "part of speech" : name.toLowerCase(), element("select", { name, onchange }, options));
    }));
    fields.querySelector(`[name="${focused}"]`)?.focus();
  };

  let [offered, marked] = [[], -1];
  const take = lemma => {
    input.value = lemma;
    offered = [];
    drawCompletions();
  };
  const drawCompletions = () => completions.replaceChildren(...offered.map(([lemma, gloss], at) =>
    element("li", { role: "option", "aria-selected": at === marked, onclick: () => take(lemma) }, greek("span", lemma), element("span.gloss", {}, gloss)),
  ));
  input.oninput = async () => {
    const typed = input.value;
    const { greek: spelt, lemmas } = await request(`/lemmas?start=${encodeURIComponent(typed)}`).catch(() => ({ lemmas: {} }));
    if (typed !== input.value) return;
    offered = Object.entries(spelt && !(spelt in lemmas) ? { ...lemmas, [spelt]: "as typed" } : lemmas);
    // What was typed without its accents is completed by Enter. A whole lemma is left as it is.
    const isWhole = /[\u0301\u0342]/.test(spelt?.normalize("NFD") ?? "") || spelt in lemmas;
    marked = isWhole ? offered.findIndex(([lemma]) => lemma === spelt) : 0;
    drawCompletions();
  };
  input.onkeydown = event => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length) {
      event.preventDefault();
      marked = (marked + step + offered.length) % offered.length;
      drawCompletions();
    } else if ((event.key === "Enter" || event.key === "Tab") && offered[marked]) take(offered[marked][0]);
  };

  const start = choice => (Object.assign(letters, lettersOf(choice.tag)), take(choice.lemma), drawFields());
  const others = item.choices.slice(KEYS).map(choice =>
    element("li", {}, element("button", { type: "button", onclick: () => start(choice) }, greek("span", choice.lemma), " ", described(choice.tag))),
  );
  drawFields();
  const answer = dialog(
    greek("span", item.printed), "Save",
    element("label", {}, "lemma, in Greek or Beta Code", input), completions, fields,
    others.length > 0 && element("details", {}, element("summary", {}, `${others.length} more in the lexicon`), element("ul.others", {}, others)),
  );
  input.select();
  if (!(await answer)) return null;
  return [input.value.trim(), tagOf(letters, fitting())];
}
