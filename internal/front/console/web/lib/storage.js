// Web storage, which a browser may refuse.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {Area} area @param {string} name */
export function recall(area, name) {
  try {
    return window[area].getItem(`semantic-browser.${name}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {Area} area @param {string} name @param {string} value */
export function remember(area, name, value) {
  try {
    window[area].setItem(`semantic-browser.${name}`, value);
  } catch {
    // The setting then lasts until the page is reloaded.
  }
}
