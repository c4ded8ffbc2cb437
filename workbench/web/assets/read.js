// The running text, in which any word can be looked at and corrected.

import { KEYS, choiceList, described, edit } from "./choices.js";
import { ask, element, greek, legend, listen, percent, place } from "./dom.js";
import { KINDS, editName } from "./names.js";
import { outboxOf, request } from "./server.js";
import { drawing, editArc } from "./tree.js";

const PAGE = 40;
let active = null;

export function mount(parent, { owner, role, text, word }) {
  const name = JSON.stringify([owner, text]);
  if (active?.name !== name || !active.root.isConnected) {
    active?.close();
    active = new Reader(name, outboxOf(owner), text, word, role !== "annotator");
  }
  place(parent, active.root);
}

class Reader {
  page = null;
  words = [];
  at = 0;
  item = null;
  history = [];
  turn = 0;
  nodes = [];
  showsTree = localStorage.getItem("workbench/tree") === "true";

  constructor(name, outbox, text, word, mayMend) {
    Object.assign(this, { name, outbox, text, bookmark: `workbench/place/${name}` });
    const mending = mayMend ? {
      m: () => this.mend("mend", "Mend this token", this.word.token),
      j: () => this.mend("join tokens", "Join this token and the next", this.word.token + (this.words.slice(this.at + 1).find(w => w.token !== this.word.token)?.token ?? "")),
      b: () => this.change({ kind: "split sentence" }),
      n: () => this.change({ kind: "join sentences" }),
    } : {};
    const actions = {
      ArrowRight: () => this.step(1), ArrowLeft: () => this.step(-1),
      ArrowDown: () => this.stepSentence(1), ArrowUp: () => this.stepSentence(-1),
      Enter: () => this.confirm([this.word], () => this.step(1)),
      c: () => this.confirm(this.sentence.filter(w => w.state === "open"), () => this.stepSentence(1)),
      ...Object.fromEntries(Array.from({ length: KEYS }, (_, at) => [at + 1, () => this.choose(at)])),
      e: () => this.edit(), f: () => this.flag(), u: () => this.undo(), g: () => this.goTo(), ...mending,
      t: () => this.toggleTree(), h: () => this.attach(this.word.id), v: () => this.confirmTree(), p: () => this.markName(),
    };
    const guarded = Object.fromEntries(Object.entries(actions).map(([key, action]) => [key, () => this.page && action()]));
    const labels = { Enter: "confirm", c: "confirm the sentence", e: "other reading", f: "flag", u: "undo", g: "go to", t: "tree", h: "head and relation", v: "confirm the tree", p: "proper name" };
    const mendLabels = mayMend && { m: "mend or split", j: "join tokens", b: "begin a sentence", n: "join next sentence" };
    this.parts = { text: greek("div.running"), panel: element("div"), notice: element("div", { role: "status" }), pager: element("div.legend"), tree: element("div.tree") };
    const key = element("p.muted.key", {}, element("span.word.verified", {}, "verified"), " · ", element("span.word.unsure", {}, "under 95%"), " · ", element("span.word.doubtful", {}, "under 70%"), " · ", element("span.word.name", {}, "name"), " · arrow keys move");
    const side = element("aside", {}, this.parts.notice, this.parts.panel, legend(guarded, { ...labels, ...mendLabels }));
    this.root = element("section.wb.reader", {}, element("div", {}, key, this.parts.text, this.parts.pager, this.parts.tree), side);
    const onChange = () => (outbox.waiting.length ? this.say(outbox.problem && outbox.describe()) : this.load({ first: this.page?.first }));
    outbox.addEventListener("change", onChange);
    const unlisten = listen(this.root, guarded);
    this.close = () => (outbox.removeEventListener("change", onChange), unlisten());
    document.activeElement?.blur();
    const start = word ?? Number(localStorage.getItem(this.bookmark));
    this.load(start ? { word: start } : {});
  }

  get word() {
    return this.words[this.at];
  }

  get sentence() {
    return this.page.sentences.find(words => words.includes(this.word));
  }

  async load(where, selected) {
    const turn = ++this.turn;
    try {
      const page = await request(`/documents/${this.text}?${new URLSearchParams(Object.entries(where).filter(([, value]) => value))}`);
      if (turn !== this.turn) return;
      const [before, isSame] = [this.word?.id, page.first === this.page?.first];
      Object.assign(this, { page, words: page.sentences.flat(), nodes: [] });
      const at = this.words.findIndex(word => word.id === (page.found ?? before));
      this.at = selected === -1 ? this.words.length - 1 : at >= 0 ? at : isSame ? Math.min(this.at, this.words.length - 1) : 0;
      this.say(this.outbox.refusals.splice(0).map(cause => `Not applied: ${cause}`).join(" "));
      this.drawText();
    } catch (error) {
      this.say(error.status ? error.message : "The server does not answer.");
    }
  }

  say(message) {
    this.parts.notice.replaceChildren(message ? element("p.notice.error", {}, message) : "");
  }

  step(by) {
    let at = this.at + by;
    while (this.words[at]?.state === "fixed") at += by;
    if (this.words[at]) this.select(at);
    else this.turnPage(by);
  }

  stepSentence(by) {
    const next = this.page.sentences[this.page.sentences.indexOf(this.sentence) + by];
    if (next) this.select(this.words.indexOf(next[0]));
    else this.turnPage(by);
  }

  async turnPage(by) {
    const { first, total } = this.page;
    if (by > 0 ? first + PAGE > total : first === 1) return;
    await this.outbox.flush();
    this.load({ first: Math.max(first + by * PAGE, 1) }, by);
  }

  async goTo() {
    const citation = await ask("Go to a citation", "Go", "", `Such as ${this.word.citation}`);
    if (citation) this.load({ citation });
  }

  confirm(words, then) {
    if (words.length) this.decide(words, words.map(word => [word.lemma, word.tag]), "chosen");
    then();
  }

  choose(at) {
    const choice = this.item?.id === this.word.id && this.item.choices[at];
    if (choice) this.decide([this.word], [[choice.lemma, choice.tag]], "chosen");
  }

  async edit() {
    const word = this.word;
    const reading = this.item?.id === word.id && (await edit(this.item));
    if (reading) this.decide([word], [reading], "typed");
  }

  async flag() {
    const word = this.word;
    const comment = await ask("Flag this word", "Flag", "", "Say why, if you like.");
    if (comment !== null) this.history.push(this.outbox.send({ action: "flag", words: [word.id], comment }));
  }

  decide(words, readings, how) {
    this.send({ words: words.map(word => word.id), readings, how });
    words.forEach((word, at) => Object.assign(word, { lemma: readings[at][0], tag: readings[at][1], state: word.state === "fixed" ? "fixed" : "verified" }));
    this.drawText();
  }

  toggleTree() {
    localStorage.setItem("workbench/tree", (this.showsTree = !this.showsTree));
    this.drawTree();
  }

  async tree() {
    const { id } = this.word;
    if (this.nodes.some(node => node.id === id)) return this.nodes;
    await this.outbox.flush();
    return (this.nodes = await request(`/words/${id}/tree`).catch(() => []));
  }

  async attach(id, dropped) {
    if (!this.showsTree) this.toggleTree();
    const nodes = await this.tree();
    const arc = nodes.some(node => node.id === id) && (await editArc(nodes, id, dropped));
    if (arc) this.send({ words: [id], arcs: [arc] });
  }

  // Nobody can confirm what they have not seen, so the first press only shows the tree.
  async confirmTree() {
    if (!this.showsTree) return this.toggleTree();
    const open = (await this.tree()).filter(node => node.head !== null && node.relation && node.confidence !== 1);
    if (open.length) this.send({ words: open.map(node => node.id), arcs: open.map(node => [node.head, node.relation]) });
  }

  async markName() {
    const marked = await editName(this.sentence, this.word);
    if (marked) this.send({ words: marked.map(([word]) => word.id), entities: marked.map(([, entity]) => entity) });
  }

  send(step) {
    this.turn++; // a page that is on its way does not have this yet
    this.nodes = [];
    this.history.push(this.outbox.send({ action: "decide", ...step }));
  }

  undo() {
    if (this.history.length) this.outbox.send({ action: "undo", undoes: this.history.pop() });
  }

  async mend(kind, title, value) {
    const text = await ask(title, "Save", value, "A space splits it, and nothing deletes it. Other words keep their decisions.");
    if (text !== null) this.change({ kind, text });
  }

  async change(edit) {
    const word = this.word.id;
    await this.outbox.flush();
    await request("/edits", { ...edit, word }).then(() => this.load({ first: this.page.first }), error => this.say(error.message));
  }

  drawText() {
    let [citation, speaker] = [null, ""];
    this.spans = [];
    const pieces = this.page.sentences.flatMap(words => words.flatMap((word, place) => {
      const at = this.spans.length;
      const doubt = word.state !== "open" ? word.state : word.confidence < 0.7 ? "doubtful" : word.confidence < 0.95 ? "unsure" : "";
      const span = element(`span.word.${doubt}.${word.warning && "warned"}.${word.entity && "name"}.${place ? "" : "first"}`, { onclick: () => this.select(at), "data-word": word.id }, word.text);
      const labels = [word.speaker !== speaker && element("span.speaker", {}, word.speaker), word.citation !== citation && word.citation && element("span.citation", {}, word.citation)];
      ({ citation, speaker } = word);
      this.spans.push(span);
      return [...labels, span, word.after];
    }));
    this.parts.text.replaceChildren(...pieces.filter(Boolean));
    const { first, total, sentences } = this.page;
    const button = (by, label, disabled) => element("button", { disabled, onclick: event => (event.target.blur(), this.turnPage(by)) }, label);
    this.parts.pager.replaceChildren(button(-1, "← Back", first === 1), element("span.muted", {}, `Sentences ${first}–${first + sentences.length - 1} of ${total}`), button(1, "On →", first + PAGE > total));
    this.select(this.at);
  }

  async select(at) {
    this.spans[this.at]?.removeAttribute("aria-current");
    this.at = at;
    this.spans[at].setAttribute("aria-current", "true");
    this.spans[at].scrollIntoView({ block: "nearest" });
    const word = this.word;
    localStorage.setItem(this.bookmark, word.id);
    if (this.item?.id !== word.id) this.drawPanel(word, null);
    this.drawTree();
    const item = await request(`/words/${word.id}`).catch(() => null);
    if (word === this.word && item) this.drawPanel(word, (this.item = item));
  }

  async drawTree() {
    const [word, box] = [this.word, this.parts.tree];
    this.root.classList.toggle("with-tree", this.showsTree);
    const nodes = this.showsTree ? await this.tree() : [];
    if (word !== this.word) return;
    if (!nodes.length) return box.replaceChildren();
    const select = id => this.select(this.words.findIndex(other => other.id === id));
    const hint = nodes.some(node => node.head !== null) ? "Drag a word onto its head, or press H." : "This sentence has no syntax. A curator can have it drafted on the Texts page.";
    box.replaceChildren(element("small", {}, hint), drawing(nodes, word.id, select, (id, head) => this.attach(id, head)));
    const [shown, frame] = [box.querySelector("[aria-current=true]").getBoundingClientRect(), box.getBoundingClientRect()];
    box.scrollBy(Math.min(shown.left - frame.left - 20, 0) + Math.max(shown.right - frame.right + 20, 0), Math.min(shown.top - frame.top - 20, 0) + Math.max(shown.bottom - frame.bottom + 20, 0));
  }

  drawPanel(word, item) {
    const standing = word.state === "open" ? `${percent(word.confidence)} sure` : word.state === "fixed" ? "" : word.state;
    const events = (item?.history ?? []).map(event => element(
      event.undone ? "li.undone" : "li", {}, `${new Date(event.at).toLocaleString()} ${event.who} `,
      event.lemma ? [greek("span", event.lemma), " ", ...described(event.tag), `(${event.how})`] : `${event.action} ${event.comment}`, event.undone && " (undone)",
    ));
    this.parts.panel.replaceChildren(...[
      element("header", {}, greek("b", word.token), element("span.muted", {}, [word.citation, KINDS[word.entity.slice(2)], standing].filter(Boolean).join(" · "))),
      word.warning && element("p.notes", {}, `⚠ ${word.warning}`),
      item?.notes.length > 0 && element("p.notes", {}, item.notes.join(" ")),
      item ? choiceList(item, at => this.choose(at)) : element("p", {}, greek("span", word.lemma), " ", described(word.tag)),
      events.length > 0 && element("ul.history", {}, events),
    ].filter(Boolean));
  }
}
