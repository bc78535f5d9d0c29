// Runs in the page's own world before its scripts, and follows the work that
// they put off. A page that tampers with it can only change its own wait.
(() => {
  'use strict';

  // A timer is followed if it is due this soon after it was first set. Later ones are
  // tickers, polls, carousels and session time-outs.
  const HORIZON = 1500;
  // Text that keeps growing, like a typed-out answer, is followed this long.
  const LONGEST_GROWTH = 2500;
  // Longer than a hop through a database, and three frames.
  const QUIET = 50;
  // Enough for a worker to start and answer.
  const WORKER_PATIENCE = 400;
  // A frame that is off screen may never be drawn.
  const FRAME_PATIENCE = 100;
  // Covers "this page has moved" notices; longer is a session's time-out.
  const LONGEST_REFRESH = 5;

  const { apply, construct } = Reflect;
  const now = performance.now.bind(performance);
  const delay = setTimeout.bind(window);
  const nextFrame = requestAnimationFrame.bind(window);
  const media = matchMedia.bind(window);
  const NativePromise = Promise;
  const sourceOf = Function.prototype.toString;

  const pending = new Set();
  // series holds when each kind of timer was first set, and when it is last due.
  const series = new Map();
  let needsFrames = false;
  let lastWork = 0;
  let busyUntil = 0;
  let loadedAt = 0;

  // isFollowed knows a ticker by its code and its rough delay, as its function may be new each time.
  // What a key or the mouse sets is none.
  function isFollowed(callback, ms) {
    if (ms > HORIZON) return false;
    const at = now();
    const kind = `${Math.round(Math.log2(ms + 1))} ${apply(sourceOf, callback, []).slice(0, 200)}`;
    const past = series.get(kind);
    const first = past && at - past.due < HORIZON && !(window.event instanceof UIEvent) ? past.first : at;
    series.set(kind, { first, due: at + ms });
    return at + ms - first <= HORIZON;
  }

  function watch(schedule, cancel, family, delayOf) {
    window[schedule] = new Proxy(window[schedule], {
      apply(native, self, args) {
        const [callback, option] = args;
        if (typeof callback !== 'function') return apply(native, self, args);
        needsFrames ||= family !== 'timer';
        const follow = () => isFollowed(callback, delayOf(option)) && pending.add(family + id);
        args[0] = function (...passed) {
          const followed = pending.delete(family + id);
          if (schedule === 'setInterval') follow();
          try {
            return apply(callback, this, passed);
          } finally {
            if (followed) lastWork = now();
          }
        };
        const id = apply(native, self, args);
        follow();
        return id;
      },
    });
    window[cancel] = new Proxy(window[cancel], {
      apply(native, self, args) {
        pending.delete(family + args[0]);
        return apply(native, self, args);
      },
    });
  }

  const milliseconds = (value) => Math.max(Number(value) || 0, 0);
  watch('setTimeout', 'clearTimeout', 'timer', milliseconds);
  watch('setInterval', 'clearInterval', 'timer', milliseconds);
  watch('requestAnimationFrame', 'cancelAnimationFrame', 'frame', () => 16);
  watch('requestIdleCallback', 'cancelIdleCallback', 'idle', () => 16);

  // Frameworks render in slices that they post to themselves, and hand work to workers.
  for (const [type, patience] of [[MessagePort, 0], [Worker, WORKER_PATIENCE]]) {
    type.prototype.postMessage = new Proxy(type.prototype.postMessage, {
      apply(native, self, args) {
        if (isFollowed(type, patience)) busyUntil = Math.max(busyUntil, now() + patience + QUIET);
        return apply(native, self, args);
      },
    });
  }

  // The tab is minimised until its page needs frames, which must not change what the page does.
  for (const name of ['IntersectionObserver', 'ResizeObserver', 'PerformanceObserver']) {
    window[name] = new Proxy(window[name], {
      construct(...args) {
        needsFrames = true;
        return construct(...args);
      },
    });
  }
  for (const [name, value] of [['hidden', false], ['visibilityState', 'visible'], ['webkitHidden', false], ['webkitVisibilityState', 'visible']]) {
    Object.defineProperty(Document.prototype, name, { get: () => value });
  }
  addEventListener('visibilitychange', (event) => event.isTrusted && event.stopImmediatePropagation(), true);

  const awaitsFrames = () => needsFrames || scrollY > 0 || document.getAnimations().length > 0 ||
    document.querySelector('iframe[loading=lazy i]') !== null;

  // A node that is rewritten again and again is a clock or a counter, unless its text grows.
  let changed = new WeakMap();
  let stillGrowing = 0;
  function noteChanges(records) {
    const at = now();
    for (const target of new Set(records.map((record) => record.target))) {
      const size = target.childElementCount || (target.textContent ?? '').length;
      const past = changed.get(target);
      if (!past) {
        changed.set(target, { first: at, last: at, size, growths: 0 });
        lastWork = at;
        continue;
      }
      past.growths = size > past.size ? past.growths + 1 : 0;
      if (past.growths >= 2 && at - past.first > LONGEST_GROWTH) stillGrowing = at;
      else if (past.growths >= 2) busyUntil = Math.max(busyUntil, at + Math.min(2 * (at - past.last), HORIZON));
      past.size = size;
      past.last = at;
    }
  }
  addEventListener('DOMContentLoaded', () => {
    new MutationObserver(noteChanges).observe(document, { childList: true, characterData: true, subtree: true });
  }, { capture: true, once: true });
  addEventListener('load', () => { loadedAt = lastWork = now(); }, { once: true });

  // What a scroll step sets off is new work, even if the last step set off the same.
  addEventListener('sb-scroll-step', () => {
    series.clear();
    changed = new WeakMap();
  });

  // So is what an action sets off, but a ticker that is running stays one.
  addEventListener('sb-action', () => {
    for (const [kind, { due }] of series) if (due < now() - QUIET) series.delete(kind);
    changed = new WeakMap();
    stillGrowing = 0;
  });

  // A form that a script sends fires no event, and keepInTab of act.js needs one.
  const { dispatchEvent: dispatch } = EventTarget.prototype;
  const NativeEvent = Event;
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply(native, form, args) {
      apply(dispatch, form, [new NativeEvent('sb-submit')]);
      return apply(native, form, args);
    },
  });

  function refreshIsDue() {
    const content = document.querySelector('meta[http-equiv="refresh" i]')?.content ?? '';
    const [, seconds, target] = /^\s*(\d+)[\d.]*[\s;,]+(?:url\s*=\s*)?["']?(.+?)["']?\s*$/is.exec(content) ?? [];
    if (!target || seconds > LONGEST_REFRESH || URL.parse(target, document.baseURI)?.href === location.href) return false;
    return now() < loadedAt + seconds * 1000 + HORIZON;
  }

  function looksUnfinished() {
    const text = document.body?.innerText.trim() ?? '';
    return text === '' || document.querySelector('[aria-busy="true"]') !== null ||
      /^(.{0,20}\b(loading|please wait)\b.{0,30}|.{0,30}(…|\.\.\.))$/im.test(text);
  }

  // settled lets a frame and the queued tasks run, then says how many milliseconds are left to wait.
  async function settled(shown, checkUnfinished) {
    // In a sandbox without scripts, our timers would never fire either.
    if (media('(scripting: none)').matches) return { __proto__: null };
    if (shown && window === top) await new NativePromise((resolve) => { nextFrame(resolve); delay(resolve, FRAME_PATIENCE); });
    await new NativePromise((resolve) => delay(resolve));
    const busy = pending.size > 0 || (window === top && refreshIsDue());
    return {
      __proto__: null,
      waitMs: busy ? QUIET : Math.max(lastWork + QUIET - now(), busyUntil - now(), 0),
      growing: stillGrowing > 0 && now() - stillGrowing < HORIZON,
      needsFrames: !shown && awaitsFrames(),
      unfinished: checkUnfinished && looksUnfinished(),
    };
  }

  Object.defineProperty(window, '__sbSettled', { value: settled });
})();
