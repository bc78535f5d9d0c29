// What Go calls. These files share one scope in an isolated world, out of the page's reach.
return {
  compose,
  reveal,
  scrollStep,
  endScroll,
  listControls,
  find,
  showsWords,
  noteShown,
  ...acting,
  // claimRefs gives the document its prefix, unless it has one, and says whether it took this one.
  claimRefs: (prefix) => (refPrefix ||= prefix) === prefix,
  document: () => document,
  addClosedRoot(root) {
    closedRoots.set(root.host, root);
  },
  addFrame(owner, number) {
    frameOwners.set(owner, number);
  },
  isSelector(selector) {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  },
  has: (selector) => document.querySelector(selector) !== null || findEverywhere(selector).length > 0,
  contractVersion: () => document.body?.getAttribute('data-ui-contract') ?? '',
  hookElements: () => findEverywhere('[data-testid]'),
  describeHooks: (elements) => elements.map((element) => ({
    TestID: attribute(element, 'data-testid'),
    Tag: nameOf(element),
    Attrs: attributeNames(element),
  })),
  // showHooks displays the hooks that are not displayed, and says whether there were any.
  showHooks(elements) {
    let shown = false;
    for (const element of elements) {
      if (isDisplayed(element, { visibilityProperty: true })) continue;
      shown = true;
      for (let box = element; box; box = displayParentOf(box)) {
        const { display, visibility } = getComputedStyle(box);
        if (display === 'none') box.style.setProperty('display', 'block', 'important');
        if (visibility !== 'visible') box.style.setProperty('visibility', 'visible', 'important');
        if (box instanceof HTMLDetailsElement) box.open = true;
      }
    }
    return shown;
  },
};
