// A form's fields shadow its properties, in every world: <input name="firstChild">
// would derail a walk. So nodes are read through their prototypes.
const getter = (type, name) => Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
const method = (type, name) => Function.prototype.call.bind(type.prototype[name]);

const { ELEMENT_NODE, TEXT_NODE, CDATA_SECTION_NODE } = Node;

const firstChild = getter(Node, 'firstChild');
const nextSibling = getter(Node, 'nextSibling');
const previousSibling = getter(Node, 'previousSibling');
const isConnected = getter(Node, 'isConnected');
const parentOf = getter(Node, 'parentElement');
const typeOf = getter(Node, 'nodeType');
const textOf = getter(Node, 'textContent');
const rootOf = method(Node, 'getRootNode');
const nameOf = getter(Element, 'localName');
const namespaceOf = getter(Element, 'namespaceURI');
const openShadowOf = getter(Element, 'shadowRoot');
const elementsOf = getter(Element, 'children');
const elementBefore = getter(Element, 'previousElementSibling');
const elementAfter = getter(Element, 'nextElementSibling');
const attributeNames = method(Element, 'getAttributeNames');
const attribute = method(Element, 'getAttribute');
const boxOf = method(Element, 'getBoundingClientRect');
const rectsOf = method(Element, 'getClientRects');
const scrollToShow = method(Element, 'scrollIntoView');
const slotOf = getter(Element, 'assignedSlot');
const matches = method(Element, 'matches');
const findIn = method(Element, 'querySelector');
const findAllIn = method(Element, 'querySelectorAll');
const isDisplayed = method(Element, 'checkVisibility');

// closedRoots maps a host to the closed shadow root that the browser handed over.
const closedRoots = new WeakMap();
const shadowOf = (element) => openShadowOf(element) ?? closedRoots.get(element);

// childrenOf lists an element's children in the order in which they are displayed.
function childrenOf(element) {
  if (nameOf(element) === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children = [];
  for (let child = firstChild(shadowOf(element) ?? element); child; child = nextSibling(child)) children.push(child);
  return children;
}

const hostOf = (root) => (root instanceof ShadowRoot ? root.host : null);
const displayParentOf = (element) => slotOf(element) ?? parentOf(element) ?? hostOf(rootOf(element));

// ancestry lists an element and those that it is displayed in, from the inside out.
function ancestry(element) {
  const line = [];
  for (let box = element; box; box = displayParentOf(box)) line.push(box);
  return line;
}

// findEverywhere matches a selector in the document and in every shadow root.
function findEverywhere(selector, root = document, found = []) {
  for (const match of root.querySelectorAll(selector)) found.push(match);
  for (const element of root.querySelectorAll('*')) {
    const shadow = shadowOf(element);
    if (shadow) findEverywhere(selector, shadow, found);
  }
  return found;
}

// finishAnimations jumps to how things will look once they have faded or slid in.
function finishAnimations(scope) {
  for (const animation of scope.getAnimations()) {
    try {
      animation.finish();
    } catch {
      // An endless animation has no end to jump to.
    }
  }
}

const words = (list) => new Set(list.trim().split(/\s+/));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// memoized keeps what a function says of each name, since a page repeats the same few.
function memoized(answer) {
  const answers = new Map();
  return (name) => answers.get(name) ?? answers.set(name, answer(name)).get(name);
}
