// Making elements. Strings always become text nodes, never markup.

export function element(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.className = classes.filter(Boolean).join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) made.setAttribute(key, value);
    else made[key] = value;
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function shape(name, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function menu(label, options, chosen, properties = {}) {
  const select = element("select", properties, options.map(([value, text]) => element("option", { value, selected: value === chosen }, text)));
  return [element("label", {}, label, select), select];
}

export const greek = (name, ...children) => element(name, { lang: "grc" }, ...children);

export function place(parent, root) {
  if (root.parentNode === parent) return;
  parent.querySelector(":scope > .wb")?.remove();
  parent.append(root);
}

export const percent = share => (share >= 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

// A key's Latin letter or digit by its place on the keyboard, so that Greek layouts work too.
function keyOf(event) {
  if (/^[a-z0-9]$/i.test(event.key)) return event.key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase() ?? event.key;
}

// Calls `actions[key]` while `root` is on the page and nobody is typing.
export function listen(root, actions) {
  const listener = event => {
    const isUndo = (event.ctrlKey || event.metaKey) && keyOf(event) === "z";
    const isModified = (event.ctrlKey || event.metaKey || event.altKey) && !isUndo;
    const isTyping = event.target.closest?.("input, textarea, select, dialog, [role=listbox]");
    const isPressing = event.key === "Enter" && event.target.matches?.(":is(button, a, summary):focus-visible");
    const action = actions[isUndo ? "u" : keyOf(event)];
    if (!root.isConnected || !action || isModified || isTyping || isPressing) return;
    event.preventDefault();
    // A key that is held down must not decide on words that nobody has seen.
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  };
  document.addEventListener("keydown", listener, true);
  return () => document.removeEventListener("keydown", listener, true);
}

// A row of buttons that names the keys, and does the same for a mouse.
export function legend(actions, labels) {
  const buttons = Object.entries(labels).map(([key, label]) =>
    element("button", { onclick: event => (event.currentTarget.blur(), actions[key]()) }, element("kbd", {}, key.length > 1 ? key : key.toUpperCase()), label),
  );
  return element("div.legend", {}, buttons);
}

// Resolves to true if the form is submitted, and to false on Escape.
export function dialog(title, confirm, ...children) {
  return new Promise(resolve => {
    const close = accepted => {
      box.close();
      box.remove();
      resolve(accepted);
    };
    const buttons = element(
      "div.legend", {},
      element("button.primary", {}, element("kbd", {}, "Enter"), confirm),
      element("button", { type: "button", onclick: () => close(false) }, element("kbd", {}, "Esc"), "Cancel"),
    );
    const form = element("form", { onsubmit: event => (event.preventDefault(), close(true)) }, element("h2", {}, title), ...children, buttons);
    const box = element("dialog.wb", { oncancel: () => close(false) }, form);
    box.addEventListener("keydown", event => {
      if (event.key !== "Enter" || event.defaultPrevented || event.target.matches("button")) return;
      event.preventDefault();
      form.requestSubmit();
    });
    document.body.append(box);
    box.showModal();
  });
}

export async function ask(title, confirm, value = "", hint = "") {
  const input = element("input", { value, maxLength: 500, "aria-label": title });
  return (await dialog(title, confirm, input, hint && element("p.muted", {}, hint))) ? input.value : null;
}
