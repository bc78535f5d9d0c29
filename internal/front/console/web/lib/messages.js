// The API's messages, reworded for someone who sees the console's controls and not a request's fields.

/** What the console calls the fields that it fills. A message about a field begins with its name. @type {[RegExp, string][]} */
const rewordings = [
  [/^(the )?url\b:?/, "the address"],
  [/^urlPrefix\b:?/, "the start of the address"],
  [/^(q|query)\b:?/, "the search"],
  [/^quotes\[\d+\]/, "the quote"],
  [/^answer\b/, "the answer"],
  [/^name\b/, "the file’s name"],
  [/^sources\[\d+\](, \S+:)?/, "the page"],
  [/^maxPages\b/, "“Most pages”"],
  [/^maxBytes\b/, "“Digest bytes”"],
  [/^schedule\b/, "the schedule"],
  [/^the body is empty;.*/, "there is nothing in it"],
  [/^the body is over this route's limit/, "it is over the limit"],
  [/^the body\b/, "what was sent"],
  [/^no stored snapshot or page has the id .*/, "this snapshot is not stored here; read the page again"],
  [/^(this server needs a key);.*/, "$1; press “API key” to enter one"],
  [/^(a read key may only search);.*/, "$1; press “API key” to enter another"],
  [/, and scope=page returns them/, ", and are shown in grey"],
];

/** Advice that only a caller of the API can take names a field, a value or a route. */
const forCallers = /\b[a-z]+[A-Z][a-z]|\brender( to|:) |\b(index option|include pattern)\b|\/v1\/|\/openapi\.yml/;
/** Addresses and quoted words are a page's or a person's own, whatever they look like. */
const cited = /https?:\/\/\S+|"[^"]*"/g;

/**
 * Makes a sentence of a message, which has the form "cause; advice".
 * @param {string} message With or without its "code: " before it.
 */
export function sentence(message) {
  const reworded = rewordings.reduce((text, [name, words]) => text.replace(name, words), splitCode(message).text);
  const [cause, ...advice] = reworded.split("; ");
  const text = [cause, ...advice.flatMap(forPeople)].join("; ");
  // A host or a file's name keeps its case, and an address takes no full stop.
  return text.replace(/^[a-z](?=[a-z]*,? )/, (first) => first.toUpperCase()).replace(/(?<![.?!]|:\/\/\S*)$/, ".");
}

/** Keeps the alternatives of a piece of advice that the console's user can take. @param {string} advice */
function forPeople(advice) {
  const usable = advice.split(", or ").filter((way) => !forCallers.test(way.replace(cited, "")));
  return usable.length ? [usable.join(", or ")] : [];
}

/** @param {string} line A diagnostic or a reason, as "code: message". */
export function splitCode(line) {
  const [, code, text = line] = /^([a-z]+(?:_[a-z\d]+)+|busy|forbidden|internal|timeout): (.*)$/s.exec(line) ?? [];
  return { code, text };
}
