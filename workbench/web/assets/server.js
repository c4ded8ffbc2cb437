// Talking to the server. Decisions wait in the browser's storage until it has them on its disk.

export async function request(path, body) {
  const options = body === undefined ? {} : { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, { ...options, signal: AbortSignal.timeout(60000) });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const message = typeof answer.detail === "string" ? answer.detail : "The server could not do this.";
  throw Object.assign(new Error(message), { status: response.status });
}

const outboxes = new Map();

export function outboxOf(owner) {
  if (!outboxes.has(owner)) outboxes.set(owner, new Outbox(owner));
  return outboxes.get(owner);
}

// Each step has a key of its own, so tabs never overwrite each other. Any tab may send any step:
// the server stores a step once, however often it comes.
class Outbox extends EventTarget {
  problem = "";
  refusals = [];
  #prefix;
  #channel;
  #steps = new Map();
  #sending = null;
  #clock = 0;

  constructor(owner) {
    super();
    this.#prefix = `workbench/outbox/${owner}/`;
    this.#channel = new BroadcastChannel(this.#prefix);
    this.#channel.onmessage = ({ data }) => this.dispatchEvent(new CustomEvent("elsewhere", { detail: data }));
    addEventListener("beforeunload", event => this.#steps.size && event.preventDefault());
    setInterval(() => this.flush(), 1500);
    this.flush();
  }

  get waiting() {
    return [...this.#steps.values()];
  }

  send(step) {
    const id = Array.from(crypto.getRandomValues(new Uint8Array(10)), byte => byte.toString(16).padStart(2, "0")).join("");
    this.#clock = Math.max(this.#clock + 1, Date.now() * 100);
    const key = `${this.#prefix}${this.#clock}-${id}`;
    this.#steps.set(key, { ...step, id });
    try {
      localStorage.setItem(key, JSON.stringify({ ...step, id }));
    } catch {
      // With storage full or forbidden, the step is still sent from memory.
    }
    this.#channel.postMessage(step);
    this.flush();
    return id;
  }

  // Resolves when nothing is waiting, or when the server cannot be reached.
  flush() {
    this.#sending ??= this.#drain().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #drain() {
    for (const key of Object.keys(localStorage).filter(key => key.startsWith(this.#prefix))) {
      const stored = localStorage.getItem(key);
      if (stored) this.#steps.set(key, JSON.parse(stored));
    }
    while (this.#steps.size) {
      const keys = [...this.#steps.keys()].sort().slice(0, this.problem ? 1 : 200);
      const steps = keys.map(key => this.#steps.get(key));
      let refused;
      try {
        ({ refused } = await request("/decisions", steps));
        this.problem = "";
      } catch (error) {
        const isMalformed = error.status === 422 && keys.length === 1;
        refused = isMalformed && { [steps[0].id]: error.message };
        this.problem = error.status ? error.message : "The server does not answer.";
      }
      if (refused) {
        this.refusals.push(...Object.values(refused));
        for (const key of keys) {
          this.#steps.delete(key);
          localStorage.removeItem(key);
        }
      }
      this.dispatchEvent(new Event("change"));
      if (!refused) return;
    }
  }

  describe() {
    const count = this.#steps.size;
    if (this.problem && count) return `${this.problem} This browser keeps ${count} unsent, and tries again.`;
    return count ? "Saving…" : "All saved";
  }
}
