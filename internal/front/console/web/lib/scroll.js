// Takes Back and Forward to where each page was left. The browser's own attempt comes before the content does.

history.scrollRestoration = "manual";

/** @type {Map<number, number>} */
const positions = new Map();
let entry = nameEntry();

/** Returns the id of the history's current entry, which gets one when it is first seen. @returns {number} */
function nameEntry() {
  if (!history.state) history.replaceState(Math.random(), "");
  return history.state;
}

/** Notes where the last entry was left. Call it once the address has changed, and before the page does. */
export function enterEntry() {
  positions.set(entry, scrollY);
  entry = nameEntry();
}

/** Scrolls a new view to its place, once it has loaded. @param {HTMLElement} view @param {AbortSignal} left */
export function restoreScroll(view, left) {
  const top = positions.get(entry) ?? 0;
  scrollTo(0, top);
  if (!top) return;
  const loads = new MutationObserver(() => {
    if (view.querySelector(".outlet[data-state=loading]")) return;
    loads.disconnect();
    requestAnimationFrame(() => scrollTo(0, top));
  });
  loads.observe(view, { subtree: true, attributeFilter: ["data-state"] });
  left.addEventListener("abort", () => loads.disconnect());
}
