// Scrolls as a reader would: to what fades in, and through lists that load or recycle their rows.

// Scroll libraries check positions ten times a second.
const FADE_PATIENCE = 150;
// Bounds the look for fade-ins to a few seconds.
const MOST_FADE_STOPS = 30;
// After this many stops in a row at which nothing appeared, the rest is hidden for good.
const MOST_VAIN_STOPS = 3;
// Shorter text is an icon or a label that shows on hover.
const SHORTEST_FADING_TEXT = 12;
// The screens of one scroll step, which bounds a step to about a second.
const SCREENS_PER_STEP = 25;
// A list has at least this many rows on a screen.
const FEWEST_ROWS = 3;

// veiled are the elements of the last composition that may fade in.
let veiled = [];

function mayFadeIn(element, style) {
  if (style.display === 'none' || isPositioned(style.position)) return false;
  if (style.opacity >= FAINTEST && style.visibility === 'visible') return false;
  return textOf(element).trim().length >= SHORTEST_FADING_TEXT && boxOf(element).bottom > innerHeight * 0.75;
}

const twoFrames = () => Promise.race([
  new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  pause(FADE_PATIENCE),
]);

// reveal scrolls to the veiled elements, and notes those that show themselves: some hide
// again once they are passed. It returns whether any did, and whether all were visited.
async function reveal() {
  const [left, top] = [scrollX, scrollY];
  let waiting = veiled;
  let any = false;
  let vain = 0;
  for (let stop = 0; waiting.length > 0 && stop < MOST_FADE_STOPS && vain < MOST_VAIN_STOPS; stop++) {
    scrollToShow(waiting[0], { block: 'center', behavior: 'instant' });
    await twoFrames();
    await pause(FADE_PATIENCE);
    finishAnimations(document);
    const shown = new Set(waiting.filter(noteIfShown));
    vain = shown.size > 0 ? 0 : vain + 1;
    any ||= shown.size > 0;
    const passed = (element) => boxOf(element).top >= 0 && boxOf(element).bottom < innerHeight * 0.6;
    waiting = waiting.slice(1).filter((element) => !shown.has(element) && !passed(element));
  }
  scrollTo({ left, top, behavior: 'instant' });
  return { any, unvisited: vain < MOST_VAIN_STOPS ? waiting.length : 0 };
}

function noteIfShown(element) {
  const shows = (candidate) => {
    const style = getComputedStyle(candidate);
    return style.opacity >= FAINTEST && style.visibility === 'visible';
  };
  if (!shows(element)) return false;
  for (const part of [element, ...findAllIn(element, '*')]) if (shows(part)) revealed.add(part);
  return true;
}

const isScroller = (element) => element.scrollHeight > element.clientHeight + THINNEST && element !== document.documentElement &&
  /auto|scroll/.test(getComputedStyle(element).overflowY);

// scrollers returns the page and its largest scrolling box, where applications keep their lists.
function scrollers() {
  let largest = null;
  const sizeOf = (element) => element.clientWidth * element.clientHeight;
  for (const element of findEverywhere('*')) {
    if (isScroller(element) && sizeOf(element) > (largest ? sizeOf(largest) : 0)) largest = element;
  }
  return [largest, document.scrollingElement].filter(Boolean);
}

// scrollStep moves a screen at a time to where the content ends now, and says if it moved.
async function scrollStep(limits, boxes = scrollers()) {
  dispatchEvent(new Event('sb-scroll-step'));
  let moved = false;
  for (const scroller of boxes) {
    const screenful = Math.min(scroller.clientHeight, innerHeight);
    const end = scroller.scrollHeight - screenful;
    collectRows(scroller, limits);
    for (let screen = 0; screen < SCREENS_PER_STEP && scroller.scrollTop < end - 1; screen++) {
      const from = scroller.scrollTop;
      scroller.scrollTo({ top: Math.min(from + screenful * 0.9, end), behavior: 'instant' });
      if (scroller.scrollTop === from) break;
      moved = true;
      await twoFrames();
      collectRows(scroller, limits);
    }
  }
  return moved;
}

// lists maps a list to the markup of each row that it has shown, by the row's text.
const lists = new Map();

// listIn returns the element whose children are the rows in the middle of a scroller.
function listIn(scroller) {
  const box = scroller === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(scroller);
  const root = rootOf(scroller);
  const middle = root.elementFromPoint(box.left + box.width / 2, (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2);
  const isList = (element) => {
    const rows = elementsOf(element);
    return rows.length >= FEWEST_ROWS && boxOf(rows[1]).top !== boxOf(rows[2]).top;
  };
  for (let element = middle; element && element !== document.body; element = parentOf(element)) {
    if (isList(element)) return element;
    if (element === scroller) break;
  }
  // The scroller may be off screen, or its middle may fall beside the rows.
  if (scroller === document.scrollingElement) return null;
  return [scroller, ...findAllIn(scroller, ':scope > *, :scope > * > *')].find(isList);
}

// rowsOf returns a list's rows from top to bottom, each with a key that tells equal texts apart.
function rowsOf(list) {
  const counts = new Map();
  return [...elementsOf(list)].map((row) => [row, boxOf(row).top]).sort((a, b) => a[1] - b[1]).flatMap(([row]) => {
    const text = textOf(row).trim();
    counts.set(text, (counts.get(text) ?? 0) + 1);
    return text ? [[`${counts.get(text)} ${text}`, row]] : [];
  });
}

function collectRows(scroller, limits) {
  const list = listIn(scroller);
  if (list) collectList(list, limits);
}

function collectList(list, limits) {
  if (!lists.has(list)) lists.set(list, new Map());
  const known = lists.get(list);
  const view = { ...pageView(), measured: false, backdrop: '' };
  const tag = nameOf(list);
  const parent = { element: list, tag, view, foreign: '', open: 0, nesting: 0, depth: limits.keptDepth / 2, pre: false, paragraph: null };
  for (const [key, row] of rowsOf(list)) {
    if (known.has(key)) continue;
    const composer = new Composer(limits);
    composer.element(row, parent, false);
    known.set(key, composer.markup());
  }
}

// endScroll keeps the rows of the lists that dropped theirs. It returns how many such rows
// there are, and how many went with a list that was itself replaced.
function endScroll(limits) {
  const result = { collected: 0, lost: 0 };
  recycledLists.clear();
  for (const [list, known] of lists) {
    if (!list.isConnected) {
      const text = textOf(document.documentElement);
      result.lost += [...known.keys()].filter((key) => !text.includes(key.slice(key.indexOf(' ') + 1))).length;
      continue;
    }
    // A row whose text merely changed, like a clock's, leaves the others in place.
    const present = new Set(rowsOf(list).map(([key]) => key));
    const first = [...known.keys()].slice(0, FEWEST_ROWS);
    if (first.some((key) => present.has(key)) || known.size <= present.size) continue;
    collectList(list, limits);
    recycledLists.set(list, [...known.values()]);
    result.collected += known.size;
  }
  return result;
}
