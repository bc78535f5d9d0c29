// One crawl, live.

import { download, post, send } from "../lib/api.js";
import { announce, fill, h } from "../lib/dom.js";
import { count, dateTime, number, withoutScheme } from "../lib/format.js";
import { errorNotice } from "../lib/outlet.js";
import { diagnostics, LiveList } from "../lib/parts.js";
import { addressOf, amend } from "../lib/route.js";
import { tabs } from "../lib/tabs.js";
import { fetchRun, follow } from "./follow.js";
import { runLists, statusBadge } from "./lists.js";

/** @typedef {import("../lib/types.js").Crawl} Crawl */
/** @typedef {import("../lib/types.js").Action} Action */
/** @typedef {import("../lib/types.js").Ref} Ref */

const states = ["added", "changed", "unchanged", "removed", "skipped", "failed", "pending"];

/** @param {string} id @param {string | null} panel @param {AbortSignal} left @param {(crawl: Crawl) => void} changed */
export async function watch(id, panel, left, changed) {
  const route = `/v1/crawls/${encodeURIComponent(id)}`;
  const first = await fetchRun(route, left);
  let following = new AbortController();

  const [status, progress, fault] = [h("span"), h("div", { class: "stack" }), h("div")];
  const waiting = h("p", { class: "muted" });
  const cancel = h("button", { type: "button", hook: "crawl-cancel" }, "Cancel crawl");
  const actions = new LiveList(
    h("ul", { class: "stack actions", "aria-label": "Actions required" }),
    (/** @type {Action} */ action) =>
      question(action, (decision) =>
        act(post(`${route}/actions/${encodeURIComponent(action.actionId)}`, { decision }, left)),
      ),
  );
  const artifacts = new LiveList(h("div", { class: "row" }), (/** @type {Ref} */ ref) =>
    h(
      "button",
      { type: "button", hook: "artifact", click: () => download(ref.contentRef ?? "", `${ref.id}.json`).catch(fail) },
      `Download “${ref.title}”`,
    ),
  );
  const lists = runLists();
  const element = h(
    "section",
    { class: "card crawl", "aria-label": "Crawl", hook: "crawl", "data-id": id },
    h(
      "div",
      { class: "stack" },
      h("header", { class: "row" }, heading(first.crawl, status), artifacts.element, cancel),
      progress,
      fault,
      actions.element,
      waiting,
    ),
    tabs("Run", lists.tabs, panel, (panel) => amend("crawls", { id, panel })),
  );

  /** @param {import("./follow.js").Run} run */
  function draw({ crawl, view }) {
    if (element.dataset.status !== crawl.status) announce(`Crawl ${crawl.status}`);
    element.dataset.status = crawl.status;
    cancel.hidden = crawl.status !== "running";
    fill(status, statusBadge(crawl.status));
    fill(progress, tally(crawl));
    fill(fault);
    actions.update(view.actions.filter(({ resolved }) => !resolved));
    const unlisted = view.omitted.actions?.blocked;
    fill(waiting, unlisted ? `${number(unlisted)} more will be listed as these are answered.` : "");
    artifacts.update(view.artifacts);
    lists.update(view);
    changed(crawl);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (!left.aborted) fill(fault, errorNotice(error));
  }

  /** @param {import("./follow.js").Run} run */
  function resume(run) {
    following.abort();
    following = new AbortController();
    draw(run);
    follow(route, run, AbortSignal.any([left, following.signal]), { draw, fail });
  }

  /** An answer may reopen a crawl that had ended. @param {Promise<unknown>} request */
  function act(request) {
    request.then(() => fetchRun(route, left)).then(resume, fail);
  }

  cancel.addEventListener("click", () => act(send(route, { method: "DELETE", signal: left })));
  resume(first);
  return element;
}

/** @param {Crawl} crawl @param {HTMLElement} status */
function heading({ url, createdAt }, status) {
  const search = addressOf("search", { in: "pages", host: URL.parse(url)?.hostname });
  return h(
    "div",
    { class: "grow" },
    h("h2", {}, withoutScheme(url), " ", status),
    h(
      "p",
      { class: "facts" },
      h("span", {}, `Started ${dateTime(createdAt)}`),
      h("a", { href: search }, "Search this site"),
    ),
  );
}

/** @param {Crawl} crawl */
function tally({ counts, error, diagnostics: lines }) {
  const shares = states
    .filter((state) => counts[state] > 0)
    .map((state) => {
      const share = h("span", { "data-count": state });
      share.style.flexGrow = `${counts[state]}`;
      return share;
    });
  const done = `${number(counts.total - counts.pending)} of ${count(counts.total, "page")} done`;
  return [
    h("div", { class: "meter", role: "img", "aria-label": done }, shares),
    h(
      "dl",
      { class: "counts", hook: "crawl-counts" },
      states.map((state) => h("div", { "data-count": state }, h("dt", {}, state), h("dd", {}, number(counts[state])))),
    ),
    error && h("p", { class: "notice", "data-tone": "bad" }, error),
    diagnostics(lines),
  ];
}

/** @param {Action} action @param {(decision: string) => void} answer */
function question({ actionId, title, detail, actions = [] }, answer) {
  return h(
    "li",
    { class: "notice row", "data-tone": "warn", hook: "action", "data-id": actionId },
    h("p", { class: "grow" }, h("strong", {}, title), h("br"), detail),
    h(
      "div",
      { class: "row" },
      actions.map(({ decision, buttonLabel }) =>
        h(
          "button",
          {
            type: "button",
            hook: `action-${decision}`,
            "aria-label": `${buttonLabel} ${title}`,
            click: () => answer(decision),
          },
          buttonLabel,
        ),
      ),
    ),
  );
}
