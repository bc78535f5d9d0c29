// Readies the element of an action. The keys and the mouse are the browser's, and Go works them.

// Where in a box to point, as shares of its sides: the middle, unless something else lies there.
const AIMS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85]];
// Each try scrolls a target elsewhere, to get it out from under a sticky bar.
const ALIGNMENTS = ['nearest', 'center', 'end', 'start'];
// These are set by a picker, and keys would mean other things in each locale.
const PICKED_TYPES = words('color date datetime-local month range time week');

const referent = (ref) => [referents.get(ref)?.deref()].find(isHere);
const isEditable = (element) => element.isContentEditable === true ||
  (matches(element, 'textarea, input') && !['button', 'checkbox', 'radio', ''].includes(INPUT_ROLES[element.type]));

// isStill lets a pulsing element pass, whose middle stays.
async function isStill(element) {
  const before = boxOf(element);
  await twoFrames();
  const after = boxOf(element);
  return Math.abs(before.left + before.right - after.left - after.right) + Math.abs(before.top + before.bottom - after.top - after.bottom) < 1;
}

// pointOn returns a point at which the mouse would reach an element, or else what lies over it.
function pointOn(element, face, points, rule) {
  const root = rootOf(face);
  const own = [element, face, ...labelsOf(element)];
  let cover;
  let shared;
  for (const point of points) {
    const hit = root.elementFromPoint(point.x, point.y);
    const line = ancestry(hit);
    const depth = line.findIndex((box) => own.includes(box));
    // What is slotted into a closed root, and bare text in any, is known only by its host.
    const isSlotted = depth < 0 && line.includes(hostOf(root)) && rootOf(hit) !== root && findIn(face, 'slot') !== null;
    if (depth < 0 && !isSlotted) cover ??= hit;
    else if (line.slice(0, Math.max(depth, 0)).some((box) => matches(box, NATIVE_CONTROLS))) shared ??= point;
    else return { point };
  }
  if (shared) return { point: shared };
  if (!cover) return { cause: 'hidden' };
  const dialog = ancestry(cover).find((box) => /dialog$/.test(markedRole(box)));
  return { cause: 'covered', cover: describe(dialog ?? cover, rule) };
}

function pointsIn(element) {
  return boxesOf(element).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 0 && height > 0 ? AIMS.map(([across, down]) => ({ x: left + width * across, y: top + height * down })) : [];
  });
}

function announce(field) {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

// typing is the field that is being typed into. A secret follows the focus, as through the boxes of a one-time code.
let typing = null;
let typingSecret = false;

function watchInput() {
  if (typingSecret) secretFields.add(focusedElement());
}

// holdsFrame reports whether a window, or one inside it, has a name. Across origins, only its parent tells.
function holdsFrame(view, name) {
  const passes = (test) => { try { return test(); } catch { return false; } };
  return passes(() => view.name === name) || passes(() => view[name].parent === view) ||
    Array.from({ length: view.length }, (_, i) => view[i]).some((inner) => holdsFrame(inner, name));
}

const opensWindow = (name) => !/^(_self|_parent|_top|)$/i.test(name) && !holdsFrame(top, name) &&
  !findEverywhere('iframe[name]').some((frame) => attribute(frame, 'name') === name);

// keepInTab sends a form that aims at a new window to this one, since its body could not be sent again.
function keepInTab({ target: form, submitter }) {
  const [owner, name] = submitter && attribute(submitter, 'formtarget') !== null ? [submitter, 'formtarget'] : [form, 'target'];
  const aim = attribute(owner, name) || (findIn(document.documentElement, 'base[target]')?.target ?? '');
  if (opensWindow(aim)) Element.prototype.setAttribute.call(owner, name, '_top');
}

// watchForms listens in shadow roots too, which these events do not leave. Bubbling, it sees a target that a handler has set.
function watchForms() {
  for (const root of new Set([window, ...findEverywhere('form').map((form) => rootOf(form))])) {
    for (const type of ['submit', 'sb-submit']) for (const capture of [true, false]) EventTarget.prototype.addEventListener.call(root, type, keepInTab, capture);
  }
}

// aimed is what aim last found.
let aimed = {};

const acting = {
  beginAction(keepsRows) {
    dispatchEvent(new Event('sb-action'));
    watchForms();
    addEventListener('beforeinput', watchInput, true);
    typingSecret = false;
    // The rows that scrolling collected may belong to a list that this action replaces.
    if (!keepsRows) lists.clear();
  },

  // aim brings an element into view, and returns where to point or why that cannot be done yet.
  async aim(ref, attempt, needsEnabled, rule) {
    const element = referent(ref);
    if (!element) return { cause: 'stale' };
    memory.clear();
    const face = faceOf(element);
    // What is not shown may fade in once it is scrolled to.
    scrollToShow(face ?? element, { block: ALIGNMENTS[attempt % ALIGNMENTS.length], inline: attempt ? 'center' : 'nearest', behavior: 'instant' });
    if (!face) return { cause: 'hidden' };
    if (needsEnabled && isDisabled(element)) return { cause: 'disabled' };
    if (!await isStill(face)) return { cause: 'moving' };
    memory.clear();
    return (aimed = isHere(element) ? pointOn(element, face, pointsIn(face), rule) : { cause: 'stale' });
  },

  // coverOf returns what the mouse's arrival has laid over the point that was last aimed at.
  coverOf(ref, rule) {
    memory.clear();
    const element = referent(ref);
    const face = element && faceOf(element);
    return face && aimed.point ? pointOn(element, face, [aimed.point], rule).cover : undefined;
  },

  // aimThrough turns a point in a frame into one in this document, which holds the frame.
  async aimThrough(owner, { x, y }, rule) {
    if (!await isStill(owner)) return { cause: 'moving' };
    memory.clear();
    const box = boxOf(owner);
    const { paddingLeft, paddingTop } = styleOf(owner);
    return pointOn(owner, owner, [{
      x: box.left + (owner.clientLeft + parseFloat(paddingLeft) + x) * box.width / owner.offsetWidth,
      y: box.top + (owner.clientTop + parseFloat(paddingTop) + y) * box.height / owner.offsetHeight,
    }], rule);
  },

  showsFrame(owner) {
    memory.clear();
    return isShown(owner);
  },

  // kindOf says how an element is worked. A label stands for its field.
  kindOf(ref) {
    const given = referent(ref);
    const element = (given && nameOf(given) === 'label' && given.control) || given;
    if (!element) return { gone: true };
    const field = isEditable(element) ? element : [...findAllIn(element, FIELDS)].filter(isEditable).find((only, _, all) => all.length === 1);
    return {
      ref: refOf(element), tick: tickOf(element) ?? '', select: nameOf(element) === 'select', file: matches(element, 'input[type=file]'),
      field: field ? refOf(field) : '', readOnly: field?.readOnly === true, picked: PICKED_TYPES.has(field?.type),
      oneLine: field !== undefined && nameOf(field) === 'input',
    };
  },

  focus(ref) {
    const element = referent(ref);
    element?.focus({ preventScroll: true });
    return element !== undefined && ancestry(focusedElement()).includes(element);
  },

  // beginTyping selects what the field holds. A click on it may have moved the focus to the page's real field.
  beginTyping(ref, isSecret, rule) {
    memory.clear();
    const [field, focused] = [referent(ref), focusedElement()];
    const moved = focused && focused !== typing && isEditable(focused) && !focused.readOnly;
    typing = moved ? focused : field;
    if (!typing) return { gone: true };
    typing.focus({ preventScroll: true });
    if (typing.isContentEditable) getSelection().selectAllChildren(typing);
    else typing.select();
    typingSecret = isSecret || [field, typing].some((one) => one && holdsSecret(one, nameFor(one, 'textbox'), rule));
    if (typingSecret) secretFields.add(typing);
    return { secret: typingSecret, oneCharacter: typing.maxLength === 1 };
  },

  // guardFocus reports whether a key would go into a secret field.
  guardFocus(isSecret, rule) {
    const field = focusedElement();
    typingSecret = field !== null && isEditable(field) && (isSecret || holdsSecret(field, nameFor(field, 'textbox'), rule));
    return typingSecret;
  },

  // noteFocus lets beginTyping tell a focus that the click moved from one that it left.
  noteFocus() {
    typing = focusedElement();
  },

  // typedText reads the field, or the one that the page has put in its place.
  typedText() {
    const field = isHere(typing) ? typing : [focusedElement()].find((element) => element && isEditable(element));
    return field ? field.value ?? field.innerText : null;
  },

  pick(value) {
    const before = typing.value;
    typing.value = value;
    const isTaken = typing.value === value.toLowerCase() || typing.value === value;
    if (isTaken) announce(typing);
    else typing.value = before;
    return isTaken;
  },

  // choose readies a native select so that one arrow key reaches an option, and returns that key.
  // Where no key can, it makes the choice itself.
  choose(ref, label, hasArrows) {
    const select = referent(ref);
    if (!select) return { cause: 'stale' };
    const options = [...select.options];
    const ranks = options.map((option) => rankName(shorten(option.label, LONGEST_NAME), label) ?? (option.value === label ? 2 : 3));
    const best = ranks.reduce((least, rank) => Math.min(least, rank), 3);
    if (best === 3) return { cause: 'missing', options: options.map((option) => shorten(option.label, LONGEST_NAME)) };
    const option = options[ranks.indexOf(best)];
    if (matches(option, ':disabled')) return { cause: 'disabled' };
    if (option.selected) return {};
    select.focus({ preventScroll: true });
    const neighbour = options[option.index - 1] ?? options[option.index + 1];
    const isListed = !option.hidden && getComputedStyle(option).display !== 'none';
    if (hasArrows && neighbour && isListed && markedRole(select) === 'combobox' && getComputedStyle(select).appearance !== 'base-select') {
      neighbour.selected = true;
      return { key: neighbour.index < option.index ? 'ArrowDown' : 'ArrowUp' };
    }
    option.selected = true;
    announce(select);
    return {};
  },

  // scrollTo goes to the end of an element that scrolls, and brings any other into view.
  async scrollTo(ref, limits) {
    const element = referent(ref);
    if (!element) return false;
    scrollToShow(element, { block: 'center', behavior: 'instant' });
    return isScroller(element) ? scrollStep(limits, [element]) : twoFrames().then(() => true);
  },

  // visit navigates as the page itself would, so that cookies and the referrer follow the page's rules.
  visit: (address) => location.assign(address),
};
