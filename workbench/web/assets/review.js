// The review queue. Words are fetched ahead, so a key shows the next one without waiting for anything.

import { preview } from "./alike.js";
import { KEYS, choiceList, edit } from "./choices.js";
import { ask, element, greek, legend, listen, place } from "./dom.js";
import { outboxOf, request } from "./server.js";

const AHEAD = 260;
const FRONT = 12;
const TARGETS = [0.97, 0.98, 0.99, 0.995, 0.999, 1];
let active = null;

// Streamlit calls this again on every rerun. The word on the screen must stay.
export function mount(parent, { owner, selection }) {
  const name = JSON.stringify([owner, selection]);
  if (active?.name !== name || !active.root.isConnected) {
    active?.close();
    active = new Review(name, outboxOf(owner), selection);
  }
  place(parent, active.root);
}

class Review {
  queue = []; // the first is on the screen
  done = new Set();
  history = [];
  gauge = null;
  offer = null;
  failure = "";
  isLoaded = false;
  isFetching = false;
  isStale = false;

  constructor(name, outbox, selection) {
    Object.assign(this, { name, outbox, selection, target: Number(localStorage.getItem("workbench/target")) || null });
    const actions = {
      Enter: () => this.choose(0),
      ...Object.fromEntries(Array.from({ length: KEYS }, (_, at) => [at + 1, () => this.choose(at)])),
      e: () => this.withWord(edit, (item, reading) => this.decide(item, reading, "typed")),
      s: () => this.queue[0] && this.act([this.queue[0]], { action: "skip" }),
      f: () => this.withWord(() => ask("Flag this word", "Flag", "", "Say why, if you like."), (item, comment) => this.act([item], { action: "flag", comment })),
      u: () => this.undo(),
      a: () => this.acceptAlike(),
    };
    this.parts = { gauge: element("div.gauge"), card: element("div.card"), notice: element("div", { role: "status" }), saved: element("span.saved") };
    const keys = legend(actions, { Enter: "accept the first", e: "other reading", s: "skip", f: "flag", u: "undo" });
    keys.append(this.parts.saved);
    this.root = element("section.wb.review", {}, this.parts.gauge, this.parts.card, this.parts.notice, keys);
    const onChange = () => (this.drawStatus(), this.refresh());
    const onElsewhere = ({ detail }) => this.drop(detail.words ?? []);
    outbox.addEventListener("change", onChange);
    outbox.addEventListener("elsewhere", onElsewhere);
    const timer = setInterval(() => this.tick(), 500);
    const unlisten = listen(this.root, actions);
    this.close = () => {
      outbox.removeEventListener("change", onChange);
      outbox.removeEventListener("elsewhere", onElsewhere);
      clearInterval(timer);
      unlisten();
    };
    document.activeElement?.blur();
    this.draw();
    this.refresh();
  }

  // Asking again keeps the words reserved. After a long pause, a colleague may have them.
  tick() {
    const pause = Date.now() - this.askedAt;
    if (!this.root.isConnected) {
      this.close();
      request("/queue/release", {}).catch(() => {});
    } else if (!document.hidden && pause > 4000) {
      if (pause > 90000 && !this.failure) this.queue = [];
      this.refresh();
    }
  }

  choose(at) {
    const choice = this.queue[0]?.choices[at];
    if (choice) this.decide(this.queue[0], [choice.lemma, choice.tag], "chosen");
  }

  async withWord(question, then) {
    const item = this.queue[0];
    const answer = item ? await question(item) : null;
    if (answer !== null) then(item, answer);
  }

  async decide(item, reading, how) {
    const id = this.act([item], { action: "decide", readings: [reading], how });
    if (reading[0] === item.choices[0].lemma && reading[1] === item.choices[0].tag) return;
    await this.outbox.flush();
    const cases = (await request(`/words/${item.id}/alike`).catch(() => [])).filter(other => !this.done.has(other.id));
    if (cases.length && this.history.some(step => step.id === id)) this.offer = { id, cases, reading, form: item.printed };
    this.drawStatus();
  }

  act(items, step) {
    const words = items.map(item => item.id);
    const id = this.outbox.send({ ...step, words });
    this.history.push({ id, items });
    this.drop(words);
    return id;
  }

  drop(words) {
    const shown = this.queue[0];
    words.forEach(word => this.done.add(word));
    this.queue = this.queue.filter(item => !this.done.has(item.id));
    if (shown !== this.queue[0]) this.draw();
  }

  undo() {
    const last = this.history.pop();
    if (!last) return;
    this.outbox.send({ action: "undo", undoes: last.id });
    if (this.offer?.id === last.id) this.offer = null;
    last.items.forEach(item => this.done.delete(item.id));
    this.queue.unshift(...last.items);
    this.draw();
  }

  async acceptAlike() {
    const offer = this.offer;
    const accepted = offer ? await preview(offer.cases.filter(item => !this.done.has(item.id)), offer.reading) : [];
    if (!accepted.length) return;
    this.offer = null;
    this.act(accepted, { action: "decide", readings: [offer.reading], how: "propagated" });
    this.drawStatus();
  }

  // Decisions re-rank the open words, so those that come next are fetched afresh.
  async refresh() {
    this.isStale = this.isFetching;
    if (this.isFetching) return;
    Object.assign(this, { isFetching: true, askedAt: Date.now() });
    const isFilling = this.queue.length < AHEAD / 2;
    const unsent = this.outbox.waiting.flatMap(step => step.words ?? []);
    const [shown, ...coming] = this.queue;
    const near = coming.slice(0, FRONT).filter(item => item.sentence === shown.sentence).map(item => item.id);
    const held = [...unsent, ...(shown ? [shown.id] : []), ...near, ...(this.selection.kind === "open" ? [] : this.done)];
    try {
      const answer = await request("/queue", { ...this.selection, target: this.target, count: isFilling ? AHEAD : FRONT, held, again: near });
      this.merge(answer, isFilling);
      this.failure = "";
    } catch (error) {
      this.failure = error.status ? error.message : "The server does not answer.";
    }
    this.isFetching = false;
    this.drawStatus();
    if (this.isStale) this.refresh();
  }

  merge({ items, again, gauge }, isFilling) {
    const [shown, ...coming] = this.queue;
    const settled = new Set(again.filter(item => item.confidence > 0.95 && this.selection.kind === "open").map(item => item.id));
    const kept = coming.filter(item => !isFilling || this.history.some(step => step.items.includes(item)));
    const unique = new Map();
    for (const item of [...(shown ? [shown] : []), ...again, ...items, ...kept]) {
      if (!unique.has(item.id) && !this.done.has(item.id) && (item === shown || !settled.has(item.id))) unique.set(item.id, item);
    }
    Object.assign(this, { queue: [...unique.values()], gauge, isLoaded: true });
    if (!shown) this.draw();
    this.drawGauge();
  }

  draw() {
    const item = this.queue[0];
    this.parts.card.dataset.word = item?.id ?? "";
    this.parts.card.replaceChildren(...(item ? this.card(item) : [element("p.empty", {}, this.emptiness())]));
    const [passage, mark] = [this.parts.card.querySelector(".passage"), this.parts.card.querySelector("mark")];
    if (mark) passage.scrollTop = mark.offsetTop - passage.clientHeight / 2 + mark.offsetHeight / 2;
    this.drawStatus();
  }

  card(item) {
    const where = element("a", { href: `/read?word=${item.id}`, target: "_blank", title: "Read in its text" }, `${item.work} ${item.citation}`);
    return [
      element("header", {}, where, item.speaker && greek("span", item.speaker)),
      greek("p.passage", element("span.muted", {}, `${item.previous} `), item.before, element("mark", {}, item.printed), item.after, element("span.muted", {}, ` ${item.following}`)),
      element("p.notes", {}, item.notes.join(" ")),
      choiceList(item, at => this.choose(at)),
    ];
  }

  emptiness() {
    if (!this.isLoaded || this.outbox.waiting.length) return "Fetching words…";
    const reasons = { open: "No open word is left for you here.", skipped: "You have no skipped words.", curator: "Nothing is flagged or disputed.", audit: "No word of the sample is left." };
    return reasons[this.selection.kind];
  }

  drawGauge() {
    const { accuracy, target, remaining, verified, words } = this.gauge;
    if (this.parts.gauge.contains(document.activeElement)) return;
    const onchange = event => {
      localStorage.setItem("workbench/target", (this.target = Number(event.target.value)));
      event.target.blur();
      this.refresh();
    };
    const options = [...new Set([...TARGETS, target])].sort().map(value => element("option", { value, selected: value === target }, `${+(100 * value).toFixed(2)}%`));
    this.parts.gauge.replaceChildren(
      element("span", {}, element("b", {}, `${(100 * accuracy).toFixed(1)}%`), " expected right"),
      element("progress", { max: verified + remaining || 1, value: remaining ? verified : verified || 1, "aria-label": "Progress towards the target" }),
      element("label", {}, element("b", {}, remaining.toLocaleString("en")), " more to reach ", element("select", { onchange }, options)),
      element("span.muted", {}, `${verified.toLocaleString("en")} of ${words.toLocaleString("en")} verified`),
    );
  }

  drawStatus() {
    const { outbox, offer } = this;
    const trouble = (outbox.problem && outbox.waiting.length && outbox.describe()) || this.failure;
    const refusal = outbox.refusals.length > 0 && element("p.notice.error", {}, `Not applied: ${outbox.refusals.at(-1)} `, element("button", { onclick: () => ((outbox.refusals = []), this.drawStatus()) }, "Dismiss"));
    const alike = offer && element("button.offer", { onclick: () => this.acceptAlike() }, element("kbd", {}, "A"), `${offer.cases.length} like ${offer.cases.length > 1 ? "cases" : "case"} of `, greek("span", offer.form));
    this.parts.saved.textContent = trouble ? "" : outbox.describe();
    this.parts.notice.replaceChildren(...[trouble && element("p.notice.error", {}, trouble), refusal, alike].filter(Boolean));
  }
}
