// Crawls that repeat: choosing how often, and the list of those that do.

import { get, send } from "../lib/api.js";
import { command } from "../lib/command.js";
import { announce, fill, h } from "../lib/dom.js";
import { dateTime, number, withoutScheme } from "../lib/format.js";
import { errorNotice } from "../lib/outlet.js";
import { LiveList } from "../lib/parts.js";
import { addressOf } from "../lib/route.js";

/** @typedef {{id: string, url: string, schedule: string, nextRunAt: string, lastCrawlId?: string}} Schedule */

/** Each is a cron line, with a letter for the minute, hour and weekday at which the first crawl starts. */
const rhythms = [
  { label: "Every hour", cron: "M * * * *", alias: "@hourly" },
  { label: "Every day", cron: "M H * * *", alias: "@daily" },
  { label: "Every week", cron: "M H * * D", alias: "@weekly" },
];

/** The most that the API lists at once. */
const maxListed = 200;

export function repeatPicker() {
  const options = rhythms.map(({ label, cron }) => h("option", { value: cron }, label));
  return h("select", { hook: "crawl-repeat" }, h("option", { value: "" }, "Never"), options);
}

/** The schedule for the picker's value, from now on, by the reader's clock. @param {string} rhythm */
export function scheduleOf(rhythm) {
  if (!rhythm) return undefined;
  const now = new Date();
  /** @type {Record<string, number>} */
  const fields = { M: now.getMinutes(), H: now.getHours(), D: now.getDay() };
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return `CRON_TZ=${timeZone} ${rhythm.replace(/[MHD]/g, (letter) => `${fields[letter]}`)}`;
}

/** Any other schedule came through the API, from someone who reads cron. @param {string} schedule */
function describe(schedule) {
  const line = schedule.replace(/^(CRON_)?TZ=\S+ /, "");
  const shape = line.replace(/\b\d+\b/g, "0");
  const rhythm = rhythms.find(({ cron, alias }) => alias === line || cron.replace(/[MHD]/g, "0") === shape);
  return rhythm?.label ?? h("code", {}, schedule);
}

export class Schedules {
  #left;
  #fault = h("div");
  #unlisted = h("p", { class: "muted" });
  #list = new LiveList(h("ul"), (/** @type {Schedule} */ schedule) => this.#entry(schedule));
  element = h(
    "section",
    { class: "schedules", "aria-label": "Schedules", hidden: true },
    h("h2", { class: "label" }, "Schedules"),
    this.#fault,
    this.#list.element,
    this.#unlisted,
  );

  /** @param {AbortSignal} left */
  constructor(left) {
    this.#left = left;
  }

  async refresh() {
    const { items, total } = await get(`/v1/schedules?limit=${maxListed}`, this.#left);
    this.#list.update(items);
    fill(this.#unlisted, total > items.length && `${number(total - items.length)} more are not listed.`);
    this.element.hidden = items.length === 0;
  }

  /** @param {Schedule} schedule */
  #entry({ id, url, schedule, nextRunAt, lastCrawlId }) {
    const name = h("strong", {}, withoutScheme(url));
    return h(
      "li",
      { hook: "schedule", "data-id": id },
      lastCrawlId ? h("a", { href: addressOf("crawls", { id: lastCrawlId }) }, name) : name,
      h("span", { class: "muted" }, describe(schedule)),
      h("span", { class: "muted" }, "Next: ", h("time", { datetime: nextRunAt }, dateTime(nextRunAt))),
      command("Stop repeating", { hook: "schedule-stop", "aria-label": `Stop repeating ${url}` }, () => this.#stop(id)),
    );
  }

  /** @param {string} id */
  async #stop(id) {
    fill(this.#fault);
    try {
      await send(`/v1/schedules/${encodeURIComponent(id)}`, { method: "DELETE", signal: this.#left });
      await this.refresh();
      announce("The crawl will not be repeated");
    } catch (error) {
      if (!this.#left.aborted) fill(this.#fault, errorNotice(error));
    }
  }
}
