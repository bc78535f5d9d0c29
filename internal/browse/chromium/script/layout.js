// Records what only layout says: gaps between words, small cents, struck prices, list letters and generated signs.

// The narrowest gap, in ems, that reads as a space.
const NARROWEST_GAP = 0.18;
// Cents are set at most this large, beside their units.
const CENTS_SIZE = 0.9;
// The padding of these only frames a part of a word.
const HIGHLIGHTS = words('code kbd mark samp tt');
const COUNTER_STYLE = /\b((lower|upper)-(alpha|latin|roman|greek)|decimal)\b/;

function layoutMarks(self, parent, display, position) {
  const { element, tag, style } = self;
  if (self.foreign) return '';
  let marks = style.textDecorationLine.includes('line-through') ? ' data-sb-struck=""' : '';
  self.isRow = display === 'contents' ? parent.isRow : display === 'flex' && style.flexFlow === 'row nowrap';
  if (tag === 'li') marks += counterMark(self, parent);
  if (isSmallCents(element, style, parent)) marks += ' data-sb-small=""';
  if (!firstChild(element) && matches(element, 'td, td *')) marks += glyphMark(element);

  const isBlock = self.marks.includes('"block"') || (BLOCKS.has(tag) && !self.marks.includes('"inline"'));
  const inRow = isBlock && parent.isRow && !BLOCKS.has(tag) && !tag.includes('-');
  if (inRow) marks += ' data-sb-row=""';
  if ((isBlock && !inRow) || display === 'none' || display === 'contents') return marks;
  const sides = gapsAround(self, parent, inRow || parent.flows || isPositioned(position));
  return sides ? `${marks} data-sb-gap="${sides}"` : marks;
}

// gapsAround returns the sides on which an element touches its neighbour in the markup, and not on the screen.
function gapsAround(self, parent, isOwnBox) {
  const { element, tag, style } = self;
  const touchesBefore = touches(previousSibling(element), parent, /\s$/);
  const touchesAfter = touches(nextSibling(element), parent, /^\s/);
  if (!touchesBefore && !touchesAfter) return '';
  const floats = style.float !== 'none';
  // A drop cap floats, and an animated heading has a box for each letter.
  const isLetter = (floats || isOwnBox) && /^\s*\P{L}?\p{L}\s*$/u.test(textOf(element));
  if (isLetter && floats) return '';
  let before = true;
  let after = true;
  if (isLetter || !(floats || isOwnBox)) {
    const inner = HIGHLIGHTS.has(tag) ? { left: 0, right: 0 } : roomInside(self);
    const left = parseFloat(style.marginLeft) + inner.left;
    const right = parseFloat(style.marginRight) + inner.right;
    // Text that has a width has a size, so it needs some room.
    if (left <= 0 && right <= 0 && self.textBox?.width > 0) return '';
    const least = NARROWEST_GAP * parseFloat(style.fontSize);
    before = left >= least;
    after = right >= least;
    if (before !== after && style.direction === 'rtl') [before, after] = [after, before];
  }
  return `${touchesBefore && before ? 'before' : ''} ${touchesAfter && after ? 'after' : ''}`.trim();
}

const touches = (sibling, parent, space) =>
  (sibling ? typeOf(sibling) !== TEXT_NODE || !space.test(sibling.data) : !BLOCKS.has(parent.tag));

// roomInside measures from an element's edges to its content: padding, a set width, or what CSS generates.
function roomInside(self) {
  const { element, style, view } = self;
  const padding = { left: parseFloat(style.paddingLeft), right: parseFloat(style.paddingRight) };
  if (!view.measured) return padding;
  const box = boxOf(element);
  const content = boxOfContents(element);
  // Measuring is dear, and a lone text needs the same box next.
  const only = firstChild(element);
  if (only && typeOf(only) === TEXT_NODE && !nextSibling(only) && !shadowOf(element) && self.tag !== 'slot') self.textBox = content;
  if (content.width === 0) return { left: box.width, right: box.width };
  return { left: Math.max(padding.left, content.left - box.left), right: Math.max(padding.right, box.right - content.right) };
}

function isSmallCents(element, style, parent) {
  const text = firstChild(element);
  if (!text || typeOf(text) !== TEXT_NODE || !/^\s*[.,]?\d\d\s*\p{Sc}?\s*$/u.test(text.data)) return false;
  const sizes = [parent.style, elementBefore(element) && getComputedStyle(elementBefore(element))].filter(Boolean);
  return sizes.some(({ fontSize }) => parseFloat(style.fontSize) <= CENTS_SIZE * parseFloat(fontSize));
}

function counterMark({ element, style }, parent) {
  // Legal texts draw "(a)" with a counter of their own.
  const drawn = style.listStyleType === 'none' && /counters?\([^)]*\)/.exec(getComputedStyle(element, '::before').content);
  const [counter] = COUNTER_STYLE.exec(drawn ? drawn[0] : style.listStyleType) ?? [];
  return counter && !(counter === 'decimal' && parent.tag === 'ol') ? ` data-sb-counter="${counter}"` : '';
}

// glyphMark leaves out an icon font's private characters, which mean nothing without the font.
function glyphMark(element) {
  for (const pseudo of ['::before', '::after']) {
    const [, glyph] = /^"\s*(\p{So}\ufe0f?|[×–—])\s*"/u.exec(getComputedStyle(element, pseudo).content) ?? [];
    if (glyph) return ` data-sb-glyph="${glyph}"`;
  }
  return '';
}

// isDrawnFormula recognises MathJax's HTML, whose only text is the MathML that it hides.
function isDrawnFormula(element, tag) {
  return tag === 'mjx-container' && findIn(element, ':scope > mjx-assistive-mml') !== null &&
    findIn(element, ':scope > mjx-math')?.textContent === '';
}
