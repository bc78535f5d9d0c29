// The values that a search can be narrowed to.

import { h } from "../lib/dom.js";
import { entityTypes } from "../lib/entities.js";
import { count, languageName, number } from "../lib/format.js";

/** @type {Record<string, string>} */
const titles = { host: "Site", entity: "Entity", kind: "Kind", label: "Label", lang: "Language", type: "Type" };

/** @type {Record<string, string | undefined>} */
const kinds = { heading: "Heading", paragraph: "Paragraph", code: "Code", caption: "Caption", table: "Table" };

/** @param {string} field @param {string} value */
function nameOf(field, value) {
  if (field === "type") return entityTypes.get(value);
  if (field === "kind") return kinds[value];
  return field === "lang" ? languageName(value) : value;
}

/** The commonest values, so that every facet fits on one screen. */
const maxValues = 8;

/**
 * @param {string} field
 * @param {{value: string, count: number}[]} counts
 * @param {string | undefined} chosen
 * @param {(changes: import("../lib/route.js").Params) => void} change
 */
export function facetList(field, counts, chosen, change) {
  // An empty label could be neither read nor chosen.
  const values = counts.filter(({ value }) => value).slice(0, maxValues);
  // A filter stays listed when nothing matches it, or it could not be taken off.
  if (chosen && !values.some(({ value }) => value === chosen)) {
    values.push(counts.find(({ value }) => value === chosen) ?? { value: chosen, count: 0 });
  }
  const buttons = values.map(({ value, count: hits }) => {
    const label = nameOf(field, value) ?? value;
    const attributes = {
      type: "button",
      id: `facet-${field}-${encodeURIComponent(value)}`,
      hook: "facet",
      "data-field": field,
      "aria-label": `${label}, ${count(hits, "result")}`,
      "aria-pressed": `${value === chosen}`,
      click: () => change({ [field]: value === chosen ? undefined : value }),
    };
    return h("li", {}, h("button", attributes, h("span", {}, label), " ", h("small", {}, number(hits))));
  });
  return buttons.length > 0 && h("section", {}, h("h2", { class: "label" }, titles[field]), h("ul", {}, buttons));
}
