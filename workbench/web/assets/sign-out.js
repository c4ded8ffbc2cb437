import { element, place } from "./dom.js";

export function mount(parent, { name, role }) {
  const form = element("form.wb.right", { method: "post", action: "/sign-out" }, `${name}, ${role} `, element("button", {}, "Sign out"));
  place(parent, form);
}
