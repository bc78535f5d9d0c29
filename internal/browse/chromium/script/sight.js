// Decides what a reader sees. A "view" is what an element inherits from the boxes around it:
//   area        the rectangle that scrolling can reach and no box clips away
//   outerArea   the same for an absolutely positioned child, which escapes unpositioned boxes
//   clipper     the nearest box that narrowed the area
//   backdrop    the background colour, where that is certain
//   measured    false inside what is collapsed or has no layout, where only styles can tell
//   unveiled    true where an inherited visibility:hidden is not the text's own

const SEEN = 0;
const COLLAPSED = 1;
const HIDDEN = 2;

// Below this opacity, text cannot be made out.
const FAINTEST = 0.05;
// A box or a glyph thinner than this, in pixels, shows nothing legible.
const THINNEST = 2;
// No layout leaves a gap this wide, in pixels, but to put something out of sight.
const FAR = 3000;
// The least offset, in pixels, of the idiom left:-9999px.
const OFF_SCREEN = -999;

const CLEAR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const CONTROL = 'button, summary, label[for], [role=button], [role=tab], [aria-expanded], [onclick], a[href^="#"], a:not([href])';
const PAGER = `${CONTROL}, [class*=more i], [class*=expand i], [class*=toggle i], [class*=next i]`;
const PANEL_NAME = /accordion|collaps|faq|disclosure|expand|spoiler|read-?more|tabs?[-_]*(pane|content)/i;
const REFERENCES = ['aria-controls', 'popovertarget', 'commandfor', 'data-target', 'data-bs-target', 'href'];

// revealed holds the elements that came into sight when they were scrolled to.
const revealed = new WeakSet();
const textRange = new Range();

function pageArea() {
  const leftToRight = getComputedStyle(document.body ?? document.documentElement);
  const startsLeft = leftToRight.direction === 'ltr' && leftToRight.writingMode !== 'vertical-rl';
  return { left: startsLeft ? -scrollX : -Infinity, top: -scrollY, right: Infinity, bottom: Infinity };
}

function pageView() {
  const area = pageArea();
  const dark = getComputedStyle(document.documentElement).colorScheme.includes('dark');
  const backdrop = window === top && !dark ? 'rgb(255, 255, 255)' : '';
  return { area, outerArea: area, clipper: null, backdrop, measured: true, unveiled: false };
}

const overlaps = (box, area) =>
  Math.min(box.right, area.right) > Math.max(box.left, area.left) &&
  Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) >= THINNEST;

const isPositioned = (position) => position === 'absolute' || position === 'fixed';

// viewInside returns the view within an element, or null if it shows nothing.
function viewInside(element, style, view, display = style.display, position = style.position) {
  if (display === 'none' || conceals(element, style, position, view)) return null;
  return display === 'inline' || display === 'contents' ? view : enterBox(element, style, position, view);
}

// conceals reports whether an element's own style hides all that is in it.
function conceals(element, style, position, view) {
  if (style.opacity < FAINTEST && !revealed.has(element)) return true;
  const { clipPath } = style;
  if (clipPath !== 'none' && clipsAll(clipPath)) return true;
  if (position === 'static') return false;
  if (!view.measured) {
    if (parseFloat(style.left) <= OFF_SCREEN || parseFloat(style.top) <= OFF_SCREEN) return true;
  } else if (isFarAway(element, position)) {
    return true;
  }
  const clip = isPositioned(position) && /^rect\((.+)\)$/.exec(style.clip);
  if (!clip) return false;
  const [top, right, bottom, left] = clip[1].split(',').map(parseFloat);
  return right - left < THINNEST || bottom - top < THINNEST;
}

function clipsAll(clipPath) {
  const [, shape, parameters] = /^(\w+)\((.*)\)/.exec(clipPath) ?? [];
  if (shape === 'circle' || shape === 'ellipse') return parseFloat(parameters) === 0;
  if (shape === 'polygon') {
    const points = parameters.split(',').map((point) => point.trim().split(' ').map(parseFloat));
    return [0, 1].some((axis) => points.every((point) => point[axis] === points[0][axis]));
  }
  if (shape !== 'inset') return false;
  const percent = (length) => (length.endsWith('%') ? parseFloat(length) : 0);
  const [top, right = top, bottom = top, left = right] = parameters.split(' round ')[0].split(' ').map(percent);
  return top + bottom >= 100 || left + right >= 100;
}

// isFarAway reports whether an element was moved right or down out of sight. The page grows
// to hold it, so the area cannot tell.
function isFarAway(element, position) {
  const box = boxOf(element);
  if (position === 'fixed') return (box.left >= innerWidth || box.top >= innerHeight) && element.offsetParent === null;
  if (box.left < innerWidth && box.top < innerHeight) return false;
  const neighbours = [parentOf(element), elementBefore(element)].filter(Boolean).map(boxOf);
  return neighbours.length > 0 && neighbours.every((near) => box.left - near.right > FAR || box.top - near.bottom > FAR);
}

// enterBox returns the view inside a block, or null if the block shows none of its content.
function enterBox(element, style, position, view) {
  const { contentVisibility, overflow, filter } = style;
  if (contentVisibility === 'hidden' || (filter !== 'none' && filter.includes('opacity(0)'))) return null;
  const inner = { ...view, backdrop: backdropOf(style, position, view) };
  if (isPositioned(position)) inner.area = position === 'fixed' ? pageArea() : view.outerArea;
  if (overflow !== 'visible' && !(view.measured ? clipTo(element, style, inner) : hasRoom(style))) return null;
  // Skipped content has not given its ancestors their size yet.
  if (contentVisibility === 'auto') inner.area = inner.outerArea = pageArea();
  if (position !== 'static') inner.outerArea = inner.area;
  return inner;
}

const hasRoom = (style) => !(parseFloat(style.width) < THINNEST && parseFloat(style.height) < THINNEST);

// clipTo narrows a view to a box that hides its overflow, or widens it to what the box scrolls.
function clipTo(element, style, view) {
  const box = boxOf(element);
  const area = { ...view.area };
  const reachable = overlaps(box, area);
  // A box as tall as the window is the page itself, locked under a dialog or scrolled by script.
  const isPage = box.height >= innerHeight * 0.9;
  for (const [overflow, start, end, scrolled] of [
    [style.overflowX, 'left', 'right', 'scrollLeft'],
    [style.overflowY, 'top', 'bottom', 'scrollTop'],
  ]) {
    if (overflow === 'visible') continue;
    if (box[end] - box[start] < THINNEST) return false;
    if (reachable && (overflow === 'auto' || overflow === 'scroll' || (isPage && end === 'bottom'))) {
      const fromEnd = style.direction === 'rtl' || style.flexDirection.endsWith('reverse');
      area[start] = fromEnd ? -Infinity : box[start] - Number(element[scrolled]);
      area[end] = Infinity;
    } else {
      area[start] = Math.max(area[start], box[start]);
      area[end] = Math.min(area[end], box[end]);
      if (reachable) view.clipper = element;
    }
  }
  view.area = area;
  return true;
}

// backdropOf gives up wherever a picture might lie between the colour and the text.
function backdropOf(style, position, view) {
  if (position !== 'static' || style.backgroundImage !== 'none' || style.display === 'grid') return '';
  const colour = style.backgroundColor;
  return CLEAR.test(colour) ? view.backdrop : colour;
}

// isInked reports whether an element's text is drawn in a colour that shows.
function isInked(element, style, view) {
  const ink = style.webkitTextFillColor;
  if (ink !== view.backdrop && !CLEAR.test(ink)) return true;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  for (let box = element; box; box = parentOf(box)) {
    const around = getComputedStyle(box);
    if (around.backgroundClip.includes('text')) return true;
    const painted = around.backgroundImage !== 'none' || ![ink, 'rgba(0, 0, 0, 0)'].includes(around.backgroundColor);
    if (painted && around.display.startsWith('inline') && !CLEAR.test(ink)) return true;
  }
  return false;
}

// showsText reports whether an element's style lets its own text be read.
function showsText(element, style, view) {
  if (style.visibility !== 'visible' && !view.unveiled && !revealed.has(element)) return false;
  if (!view.measured && (parseFloat(style.fontSize) < THINNEST || parseFloat(style.textIndent) <= OFF_SCREEN)) return false;
  return isInked(element, style, view);
}

function boxOfContents(node) {
  textRange.selectNodeContents(node);
  return textRange.getBoundingClientRect();
}

const sightOfText = (node, view, knownBox) => (view.measured ? sightOfBox(knownBox ?? boxOfContents(node), view) : SEEN);

function sightOfBox(box, view) {
  if (overlaps(box, view.area)) return SEEN;
  const overflows = view.clipper && box.height >= THINNEST && box.width > 0 && box.right > OFF_SCREEN * 5;
  return overflows && hasPager(view.clipper) ? COLLAPSED : HIDDEN;
}

// hasPager reports whether a clipping box has a control beside it, as a carousel or a "read more" has.
function hasPager(clipper) {
  const after = elementAfter(clipper);
  if (after && matches(after, PAGER)) return true;
  for (let box = clipper, level = 0; box && box !== document.body && level < 3; box = parentOf(box), level++) {
    if (remember('pager', box, () => findIn(box, PAGER) !== null)) return true;
  }
  return false;
}

// canBeOpened reports whether a reader has a control that shows an unseen element.
function canBeOpened(element) {
  if (attribute(element, 'hidden') === 'until-found' || attribute(element, 'role') === 'tabpanel') return true;
  if (controlledIds(rootOf(element)).has(attribute(element, 'id'))) return true;
  const parent = parentOf(element);
  const before = elementBefore(element);
  const named = (candidate) => candidate !== null && candidate !== document.body && PANEL_NAME.test(attribute(candidate, 'class') ?? '');
  if (named(element)) return true;
  if (!before || getComputedStyle(element).display === 'inline' || isInline(element)) return false;
  const toggle = '[aria-expanded=false]:not([aria-controls])';
  if (matches(before, toggle) || (firstChild(before) && elementsOf(before).length < 4 && findIn(before, `:scope > ${toggle}`))) return true;
  // An answer follows its question, which is the first thing in its item or is named as a control.
  const opensItem = named(parent) && (elementBefore(before) === null || matches(before, `${CONTROL}, dt, h2, h3, h4, h5`));
  return (named(before) && !matches(before, '[class*=content i], [class*=pane i], [class*=answer i]') || opensItem) && matches(before, ':not(p)');
}

const isInline = (element) => !BLOCKS.has(nameOf(element)) && !nameOf(element).includes('-');

// controlledIds returns the ids of the panels that a root's displayed controls open.
function controlledIds(root) {
  return remember('controlled', root, () => {
    const ids = new Set();
    const controls = '[aria-controls], [popovertarget], [commandfor], [data-toggle], [data-bs-toggle], [role=tab], [class*=tab i] a[href^="#"]';
    for (const control of root.querySelectorAll(controls)) {
      if (!isDisplayed(control)) continue;
      for (const name of REFERENCES) {
        for (const id of (attribute(control, name) ?? '').split(/\s+/)) ids.add(id.replace(/^#/, ''));
      }
    }
    ids.delete('');
    return ids;
  });
}

// memory holds answers for the length of one composition, during which the page stands still.
const memory = new Map();

function remember(question, subject, answer) {
  if (!memory.has(question)) memory.set(question, new Map());
  const answers = memory.get(question);
  if (!answers.has(subject)) answers.set(subject, answer());
  return answers.get(subject);
}
