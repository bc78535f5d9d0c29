// Writes tags so that a parser builds the same tree again. Scripts can nest elements in
// ways that markup cannot, and a parser would move such an element out of its hidden parent.

const HTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';

const HEADINGS = words('h1 h2 h3 h4 h5 h6');
const CLOSES_PARAGRAPH = words(`address article aside blockquote center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search section summary table ul`);
const BLOCKS = new Set([...CLOSES_PARAGRAPH, ...words('body caption html legend optgroup option tbody td tfoot th thead tr')]);
const VOIDS = words('area base br col hr img input link meta source track wbr');
// DROPPED elements show no text, and scripts and styles may repeat a secret.
const DROPPED = words('basefont bgsound datalist keygen noembed noframes noscript param script style template');
// ATOMS are seen or unseen as a whole.
const ATOMS = words('img input math meter progress select textarea');
const REPLACED = { __proto__: null, listing: 'pre', plaintext: 'pre', xmp: 'pre', embed: 'span', image: 'span', nobr: 'span', svg: 'span', math: 'span', frameset: 'div' };
const SVG_TEXT = words('svg g a switch text tspan textPath foreignObject');
const MATH = /^(m(?!enu$|eta$)[a-z]+|semantics|annotation|none)$/;
const MATH_TOKENS = words('mi mn mo ms mtext');

const TABLE_CHILDREN = {
  __proto__: null,
  table: words('caption colgroup thead tbody tfoot tr'),
  thead: words('tr'),
  tbody: words('tr'),
  tfoot: words('tr'),
  tr: words('td th'),
  colgroup: words('col'),
};
const TABLE_PARTS = words('caption col colgroup tbody td tfoot th thead tr');
const ONLY_IN = { __proto__: null, head: ['html'], body: ['html'], html: [''], option: ['select', 'optgroup'], optgroup: ['select'], rt: ['ruby'], rp: ['ruby'], rb: ['ruby'], rtc: ['ruby'] };
// Each of these closes an open element of its group, unless a list or a cell lies between.
const EXCLUSIVE = { __proto__: null, a: 1, button: 2, form: 4, li: 8, dd: 16, dt: 16 };
const REOPENS = { __proto__: null, ul: 24, ol: 24, menu: 24, dl: 24, td: 27, th: 27 };

// tagFor returns the tag to write for an element inside a parent, or '' to leave the element out.
// parent.open has a bit for each EXCLUSIVE group that is open.
function tagFor(element, parent) {
  const name = nameOf(element);
  const namespace = namespaceOf(element);
  if (namespace !== HTML) {
    const isSVG = namespace === SVG;
    if (parent.foreign ? namespace !== parent.foreign : name !== (isSVG ? 'svg' : 'math')) return parent.foreign ? '' : 'span';
    return (isSVG ? SVG_TEXT.has(name) || namesDrawing(element, name, parent) : MATH.test(name)) ? name : '';
  }
  if (parent.foreign || DROPPED.has(name)) return '';
  if (parent.tag === 'select' || parent.tag === 'optgroup') return ONLY_IN[name]?.includes(parent.tag) ? name : '';
  if (name === 'frameset' && parent.tag === 'html') return 'body';
  const misplaced = (TABLE_PARTS.has(name) && !TABLE_CHILDREN[parent.tag]?.has(name)) ||
    (name in ONLY_IN && !ONLY_IN[name].includes(parent.tag)) ||
    (parent.open & EXCLUSIVE[name]) !== 0 ||
    (HEADINGS.has(name) && HEADINGS.has(parent.tag));
  if (misplaced) return BLOCKS.has(name) ? 'div' : 'span';
  return writableTag(name);
}

const writableTag = memoized((name) => REPLACED[name] ?? (/^[a-z][a-z0-9._-]*$/.test(name) ? name : 'span'));

// namesDrawing reports whether a part of an SVG says what it shows: an icon's title or symbol, or a formula's glyph or bar.
function namesDrawing(element, name, parent) {
  if (name === 'title' || name === 'use') return true;
  if (name === 'rect') return attribute(parent.element, 'data-mml-node') === 'mfrac';
  return name === 'path' && attribute(element, 'data-c') !== null;
}

// foreignInside returns the namespace that a parser gives to an element's children, or '' for HTML.
function foreignInside(element, tag) {
  const namespace = namespaceOf(element);
  return namespace === HTML || tag === 'span' || tag === 'foreignObject' || MATH_TOKENS.has(tag) ? '' : namespace;
}

const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\r': '&#13;', '\0': '' };
const escapeOne = (character) => ESCAPES[character];
const SPECIAL = /[&<>"\r\0]/;
const escapeText = (text) => (SPECIAL.test(text) ? text.replace(/[&<>\r\0]/g, escapeOne) : text);
const escapeValue = (value) => (SPECIAL.test(value) ? value.replace(/[&<>"\r\0]/g, escapeOne) : value);

// The marks are ours alone, and handlers and inline frames are code.
const isForbiddenAttribute = memoized((name) => /^(data-sb-|on|srcdoc$|nonce$|shadowroot)|[^\w:.-]/i.test(name));

// secretFields are those that a secret was typed into, whatever the page makes of them later.
const secretFields = new Set();

// isSecretField is page.IsSecretField, with the rule that Go passes in.
function isSecretField(element, rule) {
  if (secretFields.has(element) || rule.types.includes(element.type)) return true;
  if (rule.publicTypes.includes(element.type)) return false;
  if (!['none', ''].includes(getComputedStyle(element).webkitTextSecurity)) return true;
  if ([element.value, element.defaultValue].some((value) => new RegExp(rule.cardNumber).test(value))) return true;
  return rule.attributes.some((name) => isSecretName(attribute(element, name), rule));
}

function isSecretName(name, rule) {
  const spaced = name && spacedWords(name);
  return Boolean(spaced) && rule.terms.some((term) => spaced.includes(term));
}

const WORD_EDGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\p{Nd})|[^\p{L}\p{Nd}]+/gu;
const spacedWords = (name) => ` ${name} `.replace(WORD_EDGE, ' ').toLowerCase();

// attributesOf writes an element's attributes, and adds what it withholds to secrets.
function attributesOf(element, tag, rule, secrets) {
  const overrides = tag === 'input' || tag === 'meta' || tag === 'option' ? overridesOf(element, tag, rule, secrets) : null;
  let written = '';
  for (const name of attributeNames(element)) {
    if (tag === 'path' && name === 'd') continue;
    if (isForbiddenAttribute(name) || (overrides && name.toLowerCase() in overrides)) continue;
    const value = attribute(element, name) ?? '';
    // An inlined picture has no text, and can outweigh the page.
    written += ` ${name}="${value.length > 1024 && value.startsWith('data:') ? 'data:,' : escapeValue(value)}"`;
  }
  for (const name in overrides) {
    if (overrides[name] !== null) written += ` ${name}="${escapeValue(overrides[name])}"`;
  }
  return written;
}

// overridesOf returns the attributes whose markup is stale or secret. Null leaves one out.
function overridesOf(element, tag, rule, secrets) {
  const flag = (on) => (on ? '' : null);
  if (tag === 'option') return { __proto__: null, selected: flag(element.selected) };
  if (tag === 'meta') {
    if (attribute(element, 'charset') !== null) return { __proto__: null, charset: 'utf-8' };
    if (/^content-type$/i.test(element.httpEquiv)) return { __proto__: null, content: 'text/html; charset=utf-8' };
    return isSecretField(element, rule) ? { __proto__: null, content: null } : null;
  }
  if (isSecretField(element, rule)) {
    for (const value of [element.value, element.defaultValue]) secrets.push({ value, hidden: element.type === 'hidden' });
    return { __proto__: null, value: null };
  }
  if (element.type === 'checkbox' || element.type === 'radio') return { __proto__: null, checked: flag(element.checked) };
  return element.value === element.defaultValue ? null : { __proto__: null, value: element.value };
}

// dataScript returns a script that holds structured data or a formula, and else ''.
function dataScript(element) {
  const type = (attribute(element, 'type') ?? '').trim();
  if (!/^(application\/ld\+json|math\/tex)/i.test(type)) return '';
  // Nothing in a script can be escaped, so "<" is spelled in the language of its content.
  const text = textOf(element).replace(/<(?=\/script|!--)/gi, /^math/i.test(type) ? '< ' : '\\u003c');
  return `<script type="${escapeValue(type)}">${text}</script>`;
}
