// One crawl, live.

import { download, post, send } from "../lib/api.js";
import { command } from "../lib/command.js";
import { announce, fill, h } from "../lib/dom.js";
import { count, dateTime, number, withoutScheme } from "../lib/format.js";
import { errorNotice } from "../lib/outlet.js";
import { diagnostics, LiveList } from "../lib/parts.js";
import { addressOf, amend } from "../lib/route.js";
import { tabs } from "../lib/tabs.js";
import { fetchRun, follow } from "./follow.js";
import { runLists } from "./lists.js";
import { collectionsOf, folderOf } from "./site.js";
import { tally } from "./tally.js";
import { because, deliveriesOf, limitsMet, statusBadge } from "./words.js";

/** @typedef {import("./types.js").Crawl} Crawl */
/** @typedef {import("./types.js").Action} Action */
/** @typedef {import("./types.js").Ref} Ref */

/** @param {string} id @param {string | null} panel @param {AbortSignal} left @param {(crawl: Crawl) => void} changed */
export async function watch(id, panel, left, changed) {
  const route = `/v1/crawls/${encodeURIComponent(id)}`;
  const first = await fetchRun(route, left);
  let following = new AbortController();

  const [status, facts, notices, fault] = [
    h("span"),
    h("p", { class: "facts" }),
    h("div", { class: "stack" }),
    h("div"),
  ];
  const [waiting, pruned] = [h("p", { class: "muted" }), h("p", { class: "grow muted" })];
  const title = h("h2", { tabindex: -1 }, withoutScheme(first.crawl.url), " ", status);
  const search = h("a", { class: "button", hook: "crawl-search" });
  const cancel = command("Cancel crawl", { hook: "crawl-cancel" }, () =>
    act(send(route, { method: "DELETE", signal: left })),
  );
  const again = command("Crawl again", { hook: "crawl-again" }, () =>
    post(`${route}/repeat`, {}, left).then(({ id }) => (location.hash = addressOf("crawls", { id })), fail),
  );
  const prune = command("Prune from search", { hook: "crawl-prune" }, () => act(post(`${route}/prune`, {}, left)));
  const markdown = command("Download Markdown", { hook: "crawl-markdown", title: "Every page, as JSON Lines" }, () =>
    download(`${route}/markdown`, `${URL.parse(first.crawl.url)?.hostname}.jsonl`).catch(fail),
  );
  const artifacts = new LiveList(h("div", { class: "row" }), (/** @type {Ref} */ ref) =>
    command(`Download “${ref.title}”`, { hook: "artifact" }, () =>
      download(ref.contentRef ?? "", `${ref.id}.json`).catch(fail),
    ),
  );
  const actions = new LiveList(
    h("ul", { class: "stack actions", "aria-label": "Actions required" }),
    (/** @type {Action} */ action) =>
      question(action, (decision) =>
        act(post(`${route}/actions/${encodeURIComponent(action.actionId)}`, { decision }, left)),
      ),
  );
  const pages = tally(id, route, h("div", { class: "row" }, pruned, prune), left);
  const lists = runLists();
  const element = h(
    "section",
    { class: "card crawl", "aria-label": "Crawl", hook: "crawl", "data-id": id },
    h(
      "div",
      { class: "stack" },
      h("header", {}, title, facts),
      h("div", { class: "row commands" }, search, cancel, again, markdown, artifacts.element),
      pages.counts,
      notices,
      fault,
      pages.lists,
      actions.element,
      waiting,
    ),
    tabs("Run", lists.tabs, panel, (panel) => amend("crawls", { id, panel })),
  );

  /** @param {import("./follow.js").Run} run */
  function draw({ crawl, view }) {
    const { counts, error } = crawl;
    const isRunning = crawl.status === "running";
    if (element.dataset.status !== crawl.status) announce(`Crawl ${crawl.status}`);
    element.dataset.status = crawl.status;
    fill(status, statusBadge(crawl.status));
    const total = count(counts.total, "page");
    const size = isRunning ? `${number(counts.total - counts.pending)} of ${total} done` : total;
    fill(
      facts,
      [`Started ${dateTime(crawl.createdAt)}`, size, deliveriesOf(crawl)].map((fact) => fact && h("span", {}, fact)),
    );

    const urlPrefix = folderOf(crawl);
    search.href = addressOf("search", { in: "pages", urlPrefix, ...collectionsOf(crawl) });
    search.textContent = urlPrefix ? "Search this site" : "Search all sites";
    cancel.hidden = !isRunning;
    again.hidden = isRunning;
    markdown.hidden = isRunning || counts.added + counts.changed + counts.unchanged === 0;
    const isPruned = crawl.pruned >= counts.removed;
    prune.hidden = isRunning || isPruned;
    fill(pruned, isPruned ? "Pruned from search." : "A removed page stays in search until it is pruned.");

    pages.update(crawl);
    fill(
      notices,
      error && h("p", { class: "notice", "data-tone": "bad" }, because(error)),
      diagnostics(limitsMet(crawl)),
    );
    fill(fault);
    actions.update(openActions(view.actions, crawl));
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
  async function act(request) {
    const pressed = document.activeElement;
    await request.then(() => fetchRun(route, left)).then(resume, fail);
    // The keyboard goes on from the crawl, and not from the next question's button.
    if (!pressed?.checkVisibility()) title.focus({ preventScroll: true });
  }

  resume(first);
  return element;
}

/** A canceled crawl visits nothing more. @param {Action[]} actions @param {Crawl} crawl */
function openActions(actions, { status }) {
  const isPossible = (/** @type {{decision: string}} */ { decision }) => decision !== "retry" || status !== "canceled";
  return actions
    .filter(({ resolved }) => !resolved)
    .map((action) => ({ ...action, actions: action.actions?.filter(isPossible) }));
}

/** @param {Action} action @param {(decision: string) => Promise<void>} answer */
function question({ actionId, title, detail, actions = [] }, answer) {
  return h(
    "li",
    { class: "notice row", "data-tone": "warn", hook: "action", "data-id": actionId },
    h("p", { class: "grow" }, h("strong", {}, title), h("br"), because(detail)),
    h(
      "div",
      { class: "row" },
      actions.map(({ decision, buttonLabel }) =>
        command(buttonLabel, { hook: `action-${decision}`, "aria-label": `${buttonLabel} ${title}` }, () =>
          answer(decision),
        ),
      ),
    ),
  );
}
