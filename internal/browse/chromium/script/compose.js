// Writes the page as a reader gets it: shadow roots flattened, a place left for each frame,
// and what only a browser knows recorded in the marks of page/composed.go.

const MARK = ['', ' data-sb-collapsed=""', ' data-sb-hidden=""'];
const FRAMES = words('iframe frame object embed');
// RAISABLE are the elements that stand in for <sup>.
const RAISABLE = words('a font small span');
// NUL is written nowhere else, so a page cannot forge the place of a frame.
const FRAME_FENCE = '\0';

class TooLarge extends Error {}

// frameOwners maps the element that holds a frame to the frame's number.
const frameOwners = new WeakMap();
// recycledLists maps a list that reuses its rows to the markup of all the rows that it showed.
const recycledLists = new Map();

class Composer {
  out = [];
  size = 0;
  secrets = [];
  // veiled are unseen elements that may yet fade in.
  veiled = [];
  // sights counts the pieces of content so far, by SEEN, COLLAPSED and HIDDEN.
  sights = [0, 0, 0];
  // wrappers are the places in out of marked spans that a mark further out would make needless.
  wrappers = [];
  flattened = false;

  constructor(limits) {
    this.limits = limits;
    memory.clear();
  }

  write(markup) {
    if ((this.size += markup.length) > this.limits.maxSize) throw new TooLarge('size');
    this.out.push(markup);
  }

  markup() {
    return this.out.join('').toWellFormed();
  }

  // A parent is the element being written: its tag, view, style and parser state.
  // With no view, nothing in it is judged.
  children(element, parent) {
    const rows = !this.limits.live && recycledLists.get(element);
    if (rows) return rows.forEach((row) => this.write(row));
    const closed = parent.tag === 'details' && !element.open;
    const summary = closed && findIn(element, ':scope > summary');
    childrenOf(element).forEach((child) => {
      const type = typeOf(child);
      const folded = closed && child !== summary;
      if (type === ELEMENT_NODE) this.element(child, parent, folded);
      else if (type === TEXT_NODE || type === CDATA_SECTION_NODE) this.text(child, parent, folded);
    });
  }

  text(node, parent, folded) {
    const { data } = node;
    if (!/\S/.test(data)) return this.write(parent.tag in TABLE_CHILDREN ? '' : escapeText(data));
    if (parent.tag === 'select' || parent.tag === 'head' || parent.tag === 'colgroup') return;
    let sight = SEEN;
    if (parent.view) {
      parent.showsText ??= showsText(parent.element, parent.style, parent.view);
      sight = !parent.showsText ? HIDDEN : folded ? COLLAPSED : sightOfText(node, parent.view, parent.textBox);
      this.sights[sight]++;
    }
    const { open, close } = cellAround(parent);
    if (sight === SEEN) return this.write(open + escapeText(data) + close);
    this.write(open);
    const wrapper = parent.foreign === SVG ? 'tspan' : 'span';
    this.wrappers.push(this.out.length);
    for (const piece of [`<${wrapper}${MARK[sight]}>`, escapeText(data), `</${wrapper}>`, close]) this.write(piece);
  }

  element(element, parent, folded) {
    if (parent.nesting >= this.limits.maxDepth) throw new TooLarge('depth');
    const name = nameOf(element);
    if (name === 'script' && !parent.foreign) return this.write(dataScript(element));
    if (name === 'slot' && parent.tag in TABLE_CHILDREN) return this.children(element, { ...parent, nesting: parent.nesting + 1 });
    let tag = tagFor(element, parent);
    if (parent.tag === 'html' && tag !== 'head' && tag !== 'body') return;
    if (parent.tag === 'head' && !['title', 'meta', 'link', 'base'].includes(tag)) return;
    if (FRAMES.has(name) && tag) tag = frameOwners.has(element) || name !== 'object' ? 'div' : 'span';
    if (!tag) return;
    if (TABLE_CHILDREN[parent.tag]?.has(tag) !== false) return this.box(element, tag, parent, folded);
    if (parent.tag === 'colgroup' || (!firstChild(element) && !shadowOf(element))) return;
    const { open, close } = cellAround(parent);
    this.write(open);
    this.box(element, tag, { ...parent, tag: 'td', depth: parent.depth + 3 }, folded);
    this.write(close);
  }

  box(element, tag, parent, folded) {
    const start = this.checkpoint();
    const self = {
      element, tag, view: null, style: null, showsText: undefined, marks: '', sight: SEEN, pre: parent.pre, flows: false,
      isRow: false, textBox: null, foreign: foreignInside(element, tag), nesting: parent.nesting + 1, depth: parent.depth + 1,
      open: (parent.open & ~REOPENS[tag]) | EXCLUSIVE[tag], paragraph: parent.paragraph,
    };
    if (self.paragraph && CLOSES_PARAGRAPH.has(tag)) self.paragraph.tag = 'div';
    if (tag === 'p') self.paragraph = self;
    if (parent.view && tag !== 'head') judge(self, parent, folded);

    this.write('');
    this.content(self);
    if (self.view && self.sight === SEEN) this.sumUp(self, parent, start);
    if (self.sight !== SEEN) this.sights = start.sights.map((count, sight) => count + (sight === self.sight ? 1 : 0));
    if (self.sight === HIDDEN && self.style && mayFadeIn(element, self.style)) this.veiled.push(element);
    this.enclose(self, start.length);
  }

  checkpoint() {
    return { length: this.out.length, size: this.size, wrappers: this.wrappers.length, sights: this.sights.slice() };
  }

  content(self) {
    const { element, tag } = self;
    if (frameOwners.has(element)) {
      if (!self.view) return;
      const sight = sightOfFrame(element, self);
      this.sights[sight]++;
      if (sight !== HIDDEN) this.write(`${FRAME_FENCE}${frameOwners.get(element)} ${self.depth} ${self.open}${FRAME_FENCE}`);
      return;
    }
    if (self.view && (ATOMS.has(tag) || (tag === 'svg' && !findIn(element, 'text, foreignObject')))) {
      self.sight ||= sightOfAtom(element, self);
      if (self.sight === SEEN) this.sights[SEEN]++;
      self.view = null;
    }
    if (self.view && isDrawnFormula(element, tag)) {
      this.sights[SEEN]++;
      self.marks += ' data-sb-drawn=""';
    }
    // A parser drops the first line break of these two.
    if ((tag === 'pre' || tag === 'textarea') && textOf(element).startsWith('\n')) this.write('\n');
    if (tag === 'textarea') return this.write(isSecretField(element, this.limits.secrets) ? '' : escapeText(element.value));
    if (tag === 'title' || tag === 'option') return this.write(escapeText(textOf(element)));
    if (VOIDS.has(tag) || nameOf(element) === 'iframe' || secretFields.has(element)) return;
    if (self.view && shadowOf(element)) finishAnimations(shadowOf(element));
    this.children(element, self);
  }

  // sumUp marks an element in which nothing was seen, in place of each piece of its text.
  sumUp(self, parent, start) {
    if (this.sights[SEEN] > start.sights[SEEN]) return;
    const [, collapsed, hidden] = this.sights.map((count, sight) => count - start.sights[sight]);
    if (collapsed + hidden === 0 || TABLE_PARTS.has(self.tag) || self.tag === 'body' || self.tag === 'html') return;
    if (collapsed > 0) {
      if (hidden === 0) self.sight = COLLAPSED;
      else return;
    } else if (self.view.measured && canBeOpened(self.element)) {
      this.out.length = start.length + 1;
      this.size = start.size;
      this.wrappers.length = start.wrappers;
      collapse(self, parent.view);
      return this.content(self);
    } else {
      self.sight = HIDDEN;
    }
    for (const at of this.wrappers.splice(start.wrappers)) this.out[at] = this.out[at + 2] = '';
  }

  enclose(self, at) {
    const { element } = self;
    let { tag } = self;
    if (self.depth > this.limits.keptDepth && !VOIDS.has(tag)) {
      // Too deep for a parser: the text stays, and only a mark is worth a level.
      this.flattened = true;
      if (self.sight === HIDDEN) this.out.length = at;
      else if (BLOCKS.has(tag) && this.out.at(-1) !== '<br>') this.write('<br>');
      return;
    }
    const frame = FRAMES.has(nameOf(element)) && tag === 'div';
    const attributes = frame ? frameAttributes(element) : attributesOf(element, tag, this.limits.secrets, this.secrets);
    if (this.limits.live && listed.has(element)) self.marks += ` data-sb-ref="${refOf(element)}"`;
    this.out[at] = `<${tag}${attributes}${self.marks}${MARK[self.sight]}${tag === 'html' ? ' data-sb-composed=""' : ''}>`;
    this.size += this.out[at].length;
    this.write(VOIDS.has(tag) ? '' : `</${tag}>`);
  }
}

const NO_CELL = { open: '', close: '' };

// cellAround returns the tags that keep stray content of a table in its place.
function cellAround(parent) {
  if (!(parent.tag in TABLE_CHILDREN)) return NO_CELL;
  return parent.tag === 'tr' ? { open: '<td>', close: '</td>' } : { open: '<tr><td>', close: '</td></tr>' };
}

function frameAttributes(element) {
  return ['id', 'class', 'title'].map((name) => [name, attribute(element, name)])
    .filter(([, value]) => value).map(([name, value]) => ` ${name}="${escapeValue(value)}"`).join('');
}

// judge gives an element its view, its marks and, if its own style decides it, its sight.
function judge(self, parent, folded) {
  const { element, tag } = self;
  if (tag === 'meta' || tag === 'link' || tag === 'base' || tag === 'rp' || tag === 'source' || tag === 'col') return;
  const style = self.style = getComputedStyle(element);
  const { display, position } = style;
  if (tag === 'html' || tag === 'body') {
    // A page that hides itself whole is waiting for a script, and a reader sees it in the end.
    self.view = {
      ...parent.view, backdrop: backdropOf(style, position, parent.view),
      measured: parent.view.measured && display !== 'none', unveiled: parent.view.unveiled || style.visibility !== 'visible',
    };
  } else {
    self.view = viewInside(element, style, folded ? { ...parent.view, measured: false } : parent.view, display, position);
    if (self.view) self.sight = folded ? COLLAPSED : SEEN;
    else if (canBeOpened(element)) collapse(self, parent.view);
    else self.sight = HIDDEN;
  }
  if (!self.view) return;
  self.pre = style.whiteSpaceCollapse !== 'collapse';
  if (self.pre && !parent.pre && tag !== 'pre' && tag !== 'textarea') self.marks += ' data-sb-pre=""';
  if (RAISABLE.has(tag) && style.verticalAlign === 'super') self.marks += ' data-sb-raised=""';
  self.marks += displayMark(self, parent, display, position);
  self.marks += layoutMarks(self, parent, display, position);
}

function collapse(self, view) {
  self.sight = COLLAPSED;
  self.showsText = undefined;
  self.view = { ...view, measured: false, backdrop: '', unveiled: view.unveiled || self.style.visibility !== 'visible' };
}

function displayMark(self, parent, display, position) {
  const block = BLOCKS.has(self.tag);
  // The children of an inline flex box count as blocks, yet stand in their parent's line.
  self.flows = display === 'inline-flex' || display === 'inline-grid' || (display === 'contents' && parent.flows);
  if (display === 'none' || display === 'contents' || self.foreign || TABLE_PARTS.has(self.tag) || self.tag === 'br') return '';
  const inline = display.startsWith('inline') || display.startsWith('ruby') || display === 'math' || parent.flows;
  if (!block) return inline || isPositioned(position) || self.style.float !== 'none' ? '' : ' data-sb-display="block"';
  if (display === 'inline') return ' data-sb-display="inline"';
  // Inline boxes side by side are cards or menu items; one among words is part of the sentence.
  const amongWords = inline && remember('worded', parent.element, () =>
    childrenOf(parent.element).some((node) => typeOf(node) === TEXT_NODE && /\S/.test(node.data)));
  return amongWords ? ' data-sb-display="inline"' : '';
}

function sightOfAtom(element, { style, view, tag }) {
  if (style.visibility !== 'visible' && !view.unveiled && !revealed.has(element)) return HIDDEN;
  // A picture that is not loaded has no size.
  if (!view.measured || tag === 'img' || tag === 'svg') return SEEN;
  return sightOfBox(boxOf(element), view);
}

function sightOfFrame(element, self) {
  const tiny = self.view.measured && (element.clientWidth < THINNEST || element.clientHeight < THINNEST);
  return tiny ? HIDDEN : sightOfAtom(element, self);
}

function compose(limits) {
  finishAnimations(document);
  const composer = new Composer(limits);
  const root = document.documentElement;
  const top = { element: root, tag: '', foreign: '', open: 0, nesting: 0, depth: limits.startDepth, pre: false, paragraph: null };
  try {
    if (root && limits.startDepth === 0) composer.element(root, { ...top, view: pageView() }, false);
    else if (document.body) composeFrameBody(composer, top);
  } catch (error) {
    if (error instanceof TooLarge) return { tooLarge: error.message };
    throw error;
  }
  veiled = composer.veiled;
  const secrets = composer.secrets.filter(({ value }) => value);
  const showsSecret = [...secretFields].some((field) => isHere(field) && field.type !== 'password' && field.value !== '');
  return { url: document.URL, base: document.baseURI, html: composer.markup(), flattened: composer.flattened, veiled: veiled.length, secrets, showsSecret };
}

// composeFrameBody writes what is in a frame's body, within what the embedding page has open.
function composeFrameBody(composer, top) {
  const view = pageView();
  // A frame that is not displayed, as in a closed tab, has no layout.
  view.measured = innerWidth > 0 && isDisplayed(document.documentElement);
  const body = { ...top, element: document.body, tag: 'body', marks: '', open: composer.limits.open };
  judge(body, { ...top, view }, false);
  composer.children(document.body, { ...body, tag: 'div' });
}
