// The Crawls view: start a crawl, or pick one to watch.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { completeUrl, sampleUrl } from "../lib/links.js";
import { splitCode } from "../lib/messages.js";
import { emptyState, Outlet } from "../lib/outlet.js";
import { bar, urlInput } from "../lib/parts.js";
import { addressOf } from "../lib/route.js";
import { poll } from "./follow.js";
import { Recent } from "./recent.js";
import { repeatPicker, scheduleOf, Schedules } from "./schedules.js";
import { watch } from "./watch.js";

/** A first try at a site should end in a minute or so, which the API's own default would not. */
const defaultMaxPages = 200;
/** The API's own limit. */
const maxMaxPages = 1_000_000;

/** @type {import("../main.js").View} */
export function crawlsView(params, left) {
  const outlet = new Outlet(left, "crawls");
  const starting = new Outlet(left);
  const input = urlInput("Start URL", "crawl-url", "https://docs.example.com/guide/");
  const maxPages = h("input", {
    type: "number",
    min: 1,
    max: maxMaxPages,
    value: defaultMaxPages,
    required: true,
    hook: "crawl-max-pages",
  });
  const repeat = repeatPicker();
  let isTouched = false;

  /** @param {string} url */
  function start(url) {
    if (starting.element.dataset.state === "loading") return;
    input.value = url;
    starting.load(
      "Starting…",
      async (signal) => {
        const request = { url, maxPages: maxPages.valueAsNumber, schedule: scheduleOf(repeat.value) };
        const crawl = await post("/v1/crawls", request, signal);
        location.hash = addressOf("crawls", { id: crawl.id });
        return null;
      },
      () => form.requestSubmit(),
    );
  }

  outlet.load("Loading crawls…", async (signal) => {
    const [recent, schedules] = [new Recent(signal), new Schedules(signal)];
    const refresh = () => Promise.all([recent.refresh(), schedules.refresh()]);
    const [latest] = await refresh();
    const id = params.get("id") ?? latest;
    /** @param {import("./types.js").Crawl} crawl */
    function changed(crawl) {
      recent.watch(crawl);
      if (params.has("id")) offerToCorrect(crawl);
    }
    const detail = id ? await watch(id, params.get("panel"), signal, changed) : nothing();
    poll(refresh, signal);
    return h("div", { class: "crawls" }, h("div", { class: "recent" }, schedules.element, recent.element), detail);
  });

  /** A crawl that failed or met its limit advises a change, so an untouched form takes its values. @param {import("./types.js").Crawl} crawl */
  function offerToCorrect(crawl) {
    const metLimit = crawl.diagnostics?.some((line) => splitCode(line).code === "max_pages");
    if (isTouched || !(metLimit || crawl.status === "failed")) return;
    input.value = crawl.url;
    if (metLimit) maxPages.valueAsNumber = crawl.maxPages;
  }

  function nothing() {
    return emptyState(
      "No crawls yet",
      "A crawl finds a site’s pages and indexes them. Run it again to see what changed.",
      h("button", { type: "button", hook: "crawl-sample", click: () => start(sampleUrl) }, "Crawl the sample"),
    );
  }

  input.value = params.get("url") ?? "";
  const form = bar(
    input,
    () => start(completeUrl(input.value)),
    h("label", { class: "check" }, "Most pages", maxPages),
    h("label", { class: "check" }, "Repeat", repeat),
    h("button", { class: "primary", hook: "crawl-submit" }, "Start crawl"),
  );
  form.addEventListener("input", () => (isTouched = true));
  return [form, starting.element, outlet.element];
}
