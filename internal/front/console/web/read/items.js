// The things that a page describes, such as a product or a recipe, field by field.

import { h } from "../lib/dom.js";
import { pageDate } from "../lib/format.js";
import { batched } from "../lib/parts.js";

/** @typedef {import("../lib/types.js").Analysis} Analysis */
/** @typedef {import("../lib/types.js").Item} Item */
/** @typedef {import("../lib/types.js").ItemValue} ItemValue */
/** @typedef {import("./pointer.js").Pointer} Pointer */

/** A thread or a catalogue has hundreds, which would bury the findings below them. */
const firstItems = 3;

/** The names of schema.org's that do not read well once their words are parted. */
const names = new Map([
  ["datePosted", "Posted"],
  ["datePublished", "Published"],
  ["DiscussionForumPosting", "Post"],
  ["gtin", "GTIN"],
  ["mpn", "Part number"],
  ["priceCurrency", "Currency"],
  ["recipeIngredient", "Ingredients"],
  ["recipeInstructions", "Steps"],
  ["recipeYield", "Yield"],
  ["sku", "SKU"],
  ["unitText", "Per"],
  ["upvoteCount", "Votes"],
  ["url", "Address"],
]);

/** The fields whose values are names too, such as InStock. */
const enumerations = ["availability", "eventStatus", "employmentType"];
const dates = ["datePosted", "datePublished", "startDate", "endDate", "validThrough"];

/** Writes a name such as lowPrice or FULL_TIME as words. @param {string} name */
export function fieldName(name) {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  return names.get(name) ?? words.replace(/^./, (first) => first.toUpperCase());
}

/** @param {string} field @param {string} value */
export function fieldValue(field, value) {
  if (enumerations.includes(field)) return fieldName(value);
  if (dates.includes(field)) return pageDate(value);
  const [, hours, minutes] = (field.endsWith("Time") && /^PT(?:(\d+)H)?(?:(\d+)M)?$/.exec(value)) || [];
  return [hours && `${hours} h`, minutes && `${minutes} min`].filter(Boolean).join(" ") || value;
}

/** Where the page shows a field's new value. @param {Analysis} analysis @param {import("../lib/types.js").FieldChange} change */
export function spanOfField({ semantics }, { type, item: name, field, to }) {
  /** @param {Item} item */
  const isNamed = ({ fields }) =>
    !name ||
    Object.values(fields)
      .flat()
      .some(({ value }) => value === name);
  const items = (semantics?.items ?? []).filter((item) => item.type === type && isNamed(item));
  return items.flatMap(({ fields }) => fields[field] ?? []).find(({ value }) => value === to)?.span;
}

/** @param {Item[]} items @param {Pointer} pointer */
export function itemList(items, pointer) {
  return batched(h("ul", { class: "items" }), items, (item) => drawItem(item, pointer), firstItems);
}

/** @param {Item} item @param {Pointer} pointer */
function drawItem({ type, fields }, pointer) {
  /** @param {string} field @param {ItemValue} value */
  function drawValue(field, { value, span }) {
    const text = fieldValue(field, value);
    if (!span) return h("dd", { dir: "auto" }, text, " ", h("small", { class: "muted" }, "declared, not shown"));
    return h(
      "dd",
      {},
      pointer.button([span], { hook: "item-field", "data-field": field, dir: "auto" }, h("span", {}, text)),
    );
  }
  /** @param {ItemValue[]} values */
  const place = (values) => values[0]?.span?.[0] ?? Number.MAX_SAFE_INTEGER;
  const inPageOrder = Object.entries(fields)
    .map(([field, values]) => ({ field, values: [values].flat() }))
    .sort((a, b) => place(a.values) - place(b.values));
  return h(
    "li",
    { hook: "item", "data-item-type": type },
    h("h2", { class: "label" }, fieldName(type)),
    h(
      "dl",
      { class: "fields" },
      inPageOrder.map(({ field, values }) => [
        h("dt", {}, fieldName(field)),
        ...values.map((value) => drawValue(field, value)),
      ]),
    ),
  );
}
