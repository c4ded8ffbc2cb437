// Puts the style sheet on every page, and tells it whether the theme is dark.

export function mount() {
  if (!document.getElementById("wb-style")) {
    const link = document.createElement("link");
    document.head.append(Object.assign(link, { id: "wb-style", rel: "stylesheet", href: "/assets/workbench.css" }));
  }
  const app = document.querySelector(".stApp");
  document.documentElement.style.colorScheme = getComputedStyle(app).colorScheme;
}
