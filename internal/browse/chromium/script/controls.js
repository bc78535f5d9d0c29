// Lists what a person could use in a frame, and finds the targets of actions.

const CONTROL_ROLES = new Set([...FIELD_ROLES, ...TICK_ROLES, ...words('button link tab menuitem option treeitem')]);
const CHOICE_ROLES = words('option menuitem menuitemradio menuitemcheckbox treeitem');
const NATIVE_CONTROLS = `${FIELDS}, button, a[href]`;
// A field's value is listed to this length.
const LONGEST_VALUE = 500;
// Any more options are found by naming one.
const MOST_OPTIONS = 25;

// A ref is its document's prefix and a number, so none is given twice in a tab.
let refPrefix = '';
let refCount = 0;
const refs = new WeakMap();
const referents = new Map();
const collected = new FinalizationRegistry((ref) => referents.delete(ref));
// listed holds the controls of the last list, which a composition may mark.
let listed = new WeakSet();

function refOf(element) {
  if (!refs.has(element)) {
    const ref = refPrefix + ++refCount;
    refs.set(element, ref);
    referents.set(ref, new WeakRef(element));
    collected.register(element, ref);
  }
  return refs.get(element);
}

const styleOf = (element) => remember('style', element, () => getComputedStyle(element));
const isHere = (element) => element?.ownerDocument === document && isConnected(element);

// displayedElements lists those that have a box, or whose children may, in the order of the page.
function displayedElements(element = document.documentElement, found = []) {
  if (!element || styleOf(element).display === 'none') return found;
  found.push(element);
  if (nameOf(element) === 'select') return found;
  for (const child of childrenOf(element)) if (typeOf(child) === Node.ELEMENT_NODE) displayedElements(child, found);
  return found;
}

function viewOf(element) {
  if (!element || element === document.body || element === document.documentElement) return remember('view', document, pageView);
  return remember('view', element, () => {
    // The top layer escapes whatever clips its place in the document.
    const around = viewOf(matches(element, ':modal, :popover-open') ? null : displayParentOf(element));
    return around && viewInside(element, styleOf(element), around);
  });
}

// boxesOf returns where an element is drawn. One with no size of its own stands for its children.
function boxesOf(element) {
  const boxes = [...rectsOf(element)].filter((box) => box.width > 0 && box.height > 0);
  return boxes.length > 0 ? boxes : [...elementsOf(element)].flatMap(boxesOf);
}

function isShown(element) {
  // A transparent field over a drawn one is how pages restyle fields.
  const isOverlay = matches(element, 'select, [type=checkbox], [type=radio], [type=range], [type=file]') && styleOf(element).opacity < FAINTEST;
  const view = viewOf(isOverlay ? displayParentOf(element) : element);
  return view !== null && isDisplayed(element, { visibilityProperty: true }) && boxesOf(element).some((box) => overlaps(box, view.area));
}

// faceOf returns what a person points at to use an element: itself, or what is drawn in place of a hidden input.
function faceOf(element) {
  if (isShown(element)) return element;
  if (matches(element, '[type=range]') && isDisplayed(element)) return [displayParentOf(element)].find(isShown);
  return matches(element, '[type=checkbox], [type=radio], [type=file]') ? labelsOf(element).find(isShown) : undefined;
}

function isInert(element) {
  const modal = remember('modal', document, () => findEverywhere('dialog:modal').length > 0);
  const blocker = ancestry(element).find((box) => matches(box, '[inert], dialog:modal'));
  return blocker ? matches(blocker, '[inert]') : modal || isBehindBackdrop(element);
}

const DIALOGS = '[role=dialog], [role=alertdialog], [aria-modal=true]';

// backdrop returns the sheet that a page has laid over itself for a dialog of its own making.
function backdrop() {
  const corner = findEverywhere(DIALOGS).some(isShown) && document.elementFromPoint(1, innerHeight - 1);
  return ancestry(corner).find((box) => styleOf(box).position === 'fixed' && boxOf(box).width >= innerWidth && boxOf(box).height >= innerHeight);
}

// isBehindBackdrop lets pass what lies on top without being in the dialog, as the list of a select in it may.
function isBehindBackdrop(element) {
  const sheet = remember('backdrop', document, backdrop);
  if (!sheet || ancestry(element).some((box) => box === sheet || matches(box, DIALOGS))) return false;
  const isOnTop = (box) => pointsIn(box).slice(0, 1).some(({ x, y }) => ancestry(rootOf(box).elementFromPoint(x, y)).includes(box));
  return !ancestry(element).some((box) => (box === element || matches(box, '[role=listbox], [role=menu]')) && isOnTop(box));
}

// isPressable recognises a control by its looks. Frameworks attach handlers to the root, where they cannot be told apart.
function isPressable(element) {
  const parent = displayParentOf(element);
  if (!parent || element === document.body || (nameOf(element) === 'label' && element.control)) return false;
  const startsPointer = styleOf(element).cursor === 'pointer' && styleOf(parent).cursor !== 'pointer';
  if (!startsPointer && attribute(element, 'onclick') === null) return false;
  if (ancestry(parent).some((box) => matches(box, NATIVE_CONTROLS) || box.control)) return false;
  const wrapped = findIn(element, NATIVE_CONTROLS) ?? shadowOf(element)?.querySelector(NATIVE_CONTROLS);
  return !wrapped || squeeze(spokenText(element)) !== squeeze(spokenText(wrapped));
}

function roleOf(element) {
  const role = markedRole(element);
  return !CONTROL_ROLES.has(role) && isPressable(element) ? 'button' : role;
}

const isDisabled = (element) => matches(element, ':disabled') || ancestry(element).some((box) => attribute(box, 'aria-disabled') === 'true');

// tickOf returns 'true', 'false' or 'mixed', or null for what cannot be ticked.
function tickOf(element) {
  if (matches(element, 'input[type=checkbox], input[type=radio]')) return element.indeterminate ? 'mixed' : String(element.checked);
  return attribute(element, 'aria-checked') ?? attribute(element, 'aria-pressed');
}

function statesOf(element) {
  const aria = (name) => attribute(element, `aria-${name}`);
  const expanded = nameOf(element) === 'summary' ? String(parentOf(element)?.open) : aria('expanded');
  const tick = aria('pressed') === null ? tickOf(element) : null;
  return Object.entries({
    disabled: isDisabled(element), checked: tick === 'true', mixed: tick === 'mixed', pressed: aria('pressed') === 'true',
    selected: aria('selected') === 'true', expanded: expanded === 'true', collapsed: expanded === 'false',
    required: element.required === true || aria('required') === 'true', readonly: element.readOnly === true || aria('readonly') === 'true',
    invalid: matches(element, ':user-invalid') || aria('invalid') === 'true',
  }).filter(([, holds]) => holds).map(([state]) => state);
}

function valueOf(element, role) {
  if (nameOf(element) === 'select') return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (!FIELD_ROLES.has(role) || role === 'listbox') return '';
  if (matches(element, FIELDS)) return element.value;
  return attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? squeeze(spokenText(element));
}

const holdsSecret = (element, name, rule) => isSecretField(element, rule) || isSecretName(name, rule);

function describe(element, rule, role = roleOf(element) || 'generic') {
  const name = nameFor(element, role);
  const control = { ref: refOf(element), role, name, states: statesOf(element), testId: attribute(element, 'data-testid') ?? '' };
  const value = valueOf(element, role);
  if (nameOf(element) === 'select') {
    control.options = [...element.options].slice(0, MOST_OPTIONS).map((option) => shorten(option.label, LONGEST_NAME));
    control.moreOptions = Math.max(element.options.length - MOST_OPTIONS, 0);
  }
  if (FIELD_ROLES.has(role) && nameOf(element) !== 'select' && holdsSecret(element, name, rule)) control.states.push('secret', ...(value ? ['filled'] : []));
  else control.value = shorten(value, LONGEST_VALUE);
  return control;
}

// listControls returns at most so many controls, with {frame} in the place of each frame on show.
function listControls(rule, most) {
  finishAnimations(document);
  memory.clear();
  listed = new WeakSet();
  const entries = [];
  let unlisted = 0;
  for (const displayed of displayedElements()) {
    const standsIn = nameOf(displayed) === 'label' && displayed.control && !isDisplayed(displayed.control);
    const element = standsIn ? displayed.control : displayed;
    const role = roleOf(element);
    const frame = frameOwners.get(element);
    if ((frame === undefined && !CONTROL_ROLES.has(role)) || listed.has(element) || !faceOf(element) || isInert(element)) continue;
    if (frame !== undefined) {
      entries.push({ frame });
    } else if (entries.length < most) {
      entries.push({ element, control: describe(element, rule, role) });
      listed.add(element);
    } else {
      unlisted++;
    }
  }
  const namesakes = Map.groupBy(entries.filter(({ control }) => control && control.role !== 'link'), ({ control }) => `${control.role} ${control.name}`);
  for (const group of namesakes.values()) {
    if (group.length > 1) for (const { element, control } of group) control.context = contextOf(element, control.name);
  }
  return { entries: entries.map(({ control, frame }) => ({ control, frame })), unlisted };
}

// fold forgives what a person would not think part of a name: case, and signs at its ends.
const fold = (name) => squeeze(name.normalize('NFKC').toLowerCase()).replace(/^[^\p{L}\p{N}]+(?=.*[\p{L}\p{N}])|(?<=[\p{L}\p{N}][+#%]*)[^\p{L}\p{N}+#%]+$/gu, '');

// rankName is 0 for the very name, 1 for one that folds to it, and undefined for any other.
function rankName(name, wanted) {
  const short = shorten(squeeze(wanted), LONGEST_NAME);
  return name === short ? 0 : fold(name) === fold(short) ? 1 : undefined;
}

// rankedMatches returns [element, rank] for each that fits a target. The lowest rank fits best.
function rankedMatches({ ref, role, name, testId, selector, option, focused }) {
  const all = (elements) => elements.map((element) => [element, 0]);
  if (ref) return all([referents.get(ref)?.deref()].filter(isHere));
  if (selector) return all(findEverywhere(selector));
  if (testId) return all(findEverywhere('[data-testid]').filter((element) => attribute(element, 'data-testid') === testId));
  if (focused) return all([focusedElement()].filter((element) => element && element !== document.body && !frameOwners.has(element) && document.hasFocus()));
  if (option) return rankedChoices(option);
  return findEverywhere('*').flatMap((element) => {
    const own = role === 'button' || markedRole(element) ? roleOf(element) : '';
    // A search box is a kind of text box, and a heading stays one when it can be pressed.
    const fit = own === role ? 0 : markedRole(element) === role || (role === 'textbox' && own === 'searchbox') ? 2 : undefined;
    const rank = fit === undefined || !name ? fit : fit + rankName(nameFor(element, own), name);
    return rank >= 0 ? [[element, rank]] : [];
  });
}

// rankedChoices looks among options first, and then among what has come into sight since a list was opened.
function rankedChoices(label) {
  return displayedElements().flatMap((element) => {
    const role = roleOf(element);
    const isBare = !role || role === 'listitem' ? elementsOf(element).length === 0 : false;
    const fit = CHOICE_ROLES.has(role) ? 0 : shownBefore.has(element) ? undefined : CONTROL_ROLES.has(role) ? 2 : isBare ? 4 : undefined;
    const rank = fit === undefined ? fit : fit + rankName(nameFor(element, role), label);
    return rank >= 0 ? [[element, rank]] : [];
  });
}

// shownBefore holds what was on show before a list of options was opened.
let shownBefore = new WeakSet();

function noteShown() {
  memory.clear();
  shownBefore = new WeakSet(displayedElements().filter(isShown));
}

// A match that is hidden or behind a modal dialog counts only where there is no other.
const [INERT_RANK, HIDDEN_RANK] = [10, 20];

// find returns the first few of the elements that fit a target best, and how many those are.
function find(target, rule, most) {
  memory.clear();
  const ranked = rankedMatches(target).map(([element, rank]) => [element, rank + (!faceOf(element) ? HIDDEN_RANK : isInert(element) ? INERT_RANK : 0)]);
  const rank = ranked.reduce((least, [, own]) => Math.min(least, own), 2 * HIDDEN_RANK);
  const best = ranked.filter(([, own]) => own === rank).map(([element]) => element);
  const controls = best.slice(0, most).map((element) => {
    const control = describe(element, rule);
    return best.length > 1 ? { ...control, context: contextOf(element, control.name) } : control;
  });
  return { rank, count: best.length, hidden: rank >= HIDDEN_RANK, controls };
}

// showsWords reports whether a reader sees a text in this frame, in any case.
function showsWords(text) {
  memory.clear();
  const read = (element) => {
    const style = styleOf(element);
    const view = viewOf(element);
    if (!view) return '';
    const own = childrenOf(element).map((node) => {
      if (typeOf(node) === Node.ELEMENT_NODE) return read(node);
      return typeOf(node) === Node.TEXT_NODE && (!/\S/.test(node.data) || (showsText(element, style, view) && sightOfText(node, view) === SEEN)) ? node.data : '';
    }).join('');
    return style.display === 'inline' && nameOf(element) !== 'br' ? own : ` ${own} `;
  };
  return document.body !== null && squeeze(read(document.body)).toLowerCase().includes(squeeze(text).toLowerCase());
}

function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}
