// The theme button. It loads apart from the rest, before the first paint.

import { recall, remember } from "./lib/storage.js";

const themes = ["auto", "light", "dark"];
const button = /** @type {HTMLElement} */ (document.getElementById("theme"));
let current = Math.max(0, themes.indexOf(recall("localStorage", "theme")));

function apply() {
  document.documentElement.dataset.theme = themes[current];
  button.textContent = `Theme: ${themes[current]}`;
}

button.addEventListener("click", () => {
  current = (current + 1) % themes.length;
  remember("localStorage", "theme", themes[current]);
  apply();
});
apply();
