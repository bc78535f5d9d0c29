// Gives an element its ARIA role and its name. The browser's accessibility tree would cost
// ten times a capture, and has neither for what lies behind a modal dialog.

// A name is read to this length, which tells any two apart that a person could.
const LONGEST_NAME = 120;
// A field's caption lies within its row: a cell, a wrapper or two, and the row itself.
const CAPTION_LEVELS = 4;

const INPUT_ROLES = {
  __proto__: null, button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', hidden: '',
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
};
const TAG_ROLES = {
  __proto__: null, button: 'button', summary: 'button', textarea: 'textbox', option: 'option', img: 'img', dialog: 'dialog',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', p: 'paragraph',
  ul: 'list', ol: 'list', menu: 'list', li: 'listitem', table: 'table', tr: 'row', td: 'cell', th: 'columnheader',
  main: 'main', nav: 'navigation', aside: 'complementary', article: 'article', section: 'region', form: 'form',
  search: 'search', fieldset: 'group', details: 'group', output: 'status', progress: 'progressbar',
};
const TEXT_ROLES = words('textbox searchbox spinbutton');
const TICK_ROLES = words('checkbox radio switch menuitemcheckbox menuitemradio');
// What the elements of FIELD_ROLES contain is their value, and not their name.
const FIELD_ROLES = new Set([...TEXT_ROLES, 'combobox', 'listbox', 'slider']);
const FIELDS = 'input:not([type=hidden]), select, textarea';
const WORDED = /[\p{L}\p{N}]/u;
const DEFAULT_CAPTIONS = { __proto__: null, submit: 'Submit', reset: 'Reset', image: 'Submit' };

const squeeze = (text) => text.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text);
const isEditingHost = (element) => element.isContentEditable === true && !parentOf(element)?.isContentEditable;

function markedRole(element) {
  const [role] = (attribute(element, 'role') ?? '').trim().toLowerCase().split(/\s+/);
  if (role && role !== 'none' && role !== 'presentation') return role;
  const tag = nameOf(element);
  if (tag === 'a' || tag === 'area') return attribute(element, 'href') === null ? '' : 'link';
  if (tag === 'select') return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (tag === 'input') return element.list ? 'combobox' : INPUT_ROLES[element.type] ?? 'textbox';
  return isEditingHost(element) ? 'textbox' : TAG_ROLES[tag] ?? '';
}

// spokenText is what a screen reader says of a node's content: it has pictures' captions, and no field's value.
function spokenText(node, withHidden = false, isRoot = true) {
  if (typeOf(node) === Node.TEXT_NODE) return node.data;
  if (typeOf(node) !== Node.ELEMENT_NODE || DROPPED.has(nameOf(node)) || matches(node, FIELDS)) return '';
  const { display, visibility } = styleOf(node);
  if (!isRoot) {
    if (!withHidden && (display === 'none' || visibility !== 'visible' || attribute(node, 'aria-hidden') === 'true')) return '';
    const given = attribute(node, 'aria-label') || attribute(node, 'alt');
    if (given) return ` ${given} `;
  }
  let text = '';
  for (const child of childrenOf(node)) {
    if ((text += spokenText(child, withHidden, false)).length > 20 * LONGEST_NAME) break;
  }
  const runsOn = (display === 'inline' || display === 'contents') && nameOf(node) !== 'br';
  return runsOn ? text : ` ${text} `;
}

function nameFor(element, role) {
  const spoken = (nodes) => squeeze([...nodes].map((node) => (node ? spokenText(node, !isDisplayed(node)) : '')).join(' '));
  const given = (name) => squeeze(attribute(element, name) ?? '');
  const isInput = nameOf(element) === 'input';
  const isField = matches(element, FIELDS) || FIELD_ROLES.has(role);
  const name = spoken(given('aria-labelledby').split(' ').map((id) => id && rootOf(element).getElementById(id))) ||
    given('aria-label') || spoken(labelsOf(element)) || given('alt') ||
    (isInput && role === 'button' && element.type !== 'file' && (given('value') || DEFAULT_CAPTIONS[element.type])) ||
    (!isField && spoken([element])) || given('title') || given('placeholder') || given('aria-placeholder') ||
    (isField || TICK_ROLES.has(role) ? textBeside(element, TICK_ROLES.has(role)) || given('name') : squeeze(spokenText(element, true)));
  return shorten(name, LONGEST_NAME);
}

// labelsOf asks each root once, as an element's own list of labels searches the whole document.
function labelsOf(element) {
  const root = rootOf(element);
  const byControl = remember('labels', root, () => Map.groupBy(root.querySelectorAll('label'), (label) => label.control));
  return byControl.get(element) ?? [];
}

// textBeside finds the caption of a field that has no label: it comes before a box, and after a tick.
function textBeside(field, isTick) {
  const steps = isTick ? [nextSibling, previousSibling] : [previousSibling, nextSibling];
  const isOtherField = (node) => typeOf(node) === Node.ELEMENT_NODE && (matches(node, FIELDS) || findIn(node, FIELDS) !== null);
  const along = (start, step) => {
    for (let node = step(start); node && !isOtherField(node); node = step(node)) {
      const text = typeOf(node) === Node.ELEMENT_NODE && !isDisplayed(node) ? '' : squeeze(spokenText(node));
      if (WORDED.test(text)) return text.replace(/[\s:：*]+$/, '');
    }
    return '';
  };
  const levels = [];
  for (let node = field; node && node !== document.body && levels.length < CAPTION_LEVELS; node = displayParentOf(node)) {
    if (node !== field && findAllIn(node, FIELDS).length > 1) break;
    levels.push(node);
  }
  const tries = isTick ? levels.flatMap((node) => steps.map((step) => [node, step])) : steps.flatMap((step) => levels.map((node) => [node, step]));
  return tries.reduce((found, [node, step]) => found || along(node, step), '');
}

// contextOf is the text of the row or card around a control, which tells it from others of its name.
function contextOf(element, name) {
  for (let box = displayParentOf(element), level = 0; box && box !== document.body && level < CAPTION_LEVELS; box = displayParentOf(box), level++) {
    const text = squeeze(remember('spoken', box, () => spokenText(box)).replace(name, ''));
    if (WORDED.test(text)) return shorten(text, LONGEST_NAME / 2);
  }
  return '';
}
