// The Receipt view: paste or drop a receipt, and see whether this server signed it, and for what.

import { ApiError, get } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { dropZone, filePicker } from "../lib/files.js";
import { dateTime } from "../lib/format.js";
import { sourceLink } from "../lib/links.js";
import { Outlet } from "../lib/outlet.js";
import { form } from "../lib/parts.js";
import { addressOf, amend } from "../lib/route.js";
import { caveats } from "../read/quote.js";
import { verify } from "./verify.js";

/** Several times a receipt for the longest quote, and still little enough for an address. */
const maxBytes = 256 * 1024;

/** @param {File} file */
export const isReceipt = (file) => /\.jws$/i.test(file.name);

/** Goes to this view with a file's receipt. @param {File} file */
export async function openReceipt(file) {
  location.hash = addressOf("receipt", { jws: await textOf(file) });
}

/** @param {File} file */
async function textOf(file) {
  return (await file.slice(0, maxBytes).text()).trim();
}

/** @type {import("../main.js").View} */
export function receiptView(params, left) {
  const outlet = new Outlet(left, "receipt");
  const input = h("textarea", { required: true, spellcheck: "false", hook: "receipt-input" });

  async function check() {
    amend("receipt", { jws: input.value });
    await outlet.load("Checking…", async (signal) => {
      if (!isSecureContext) {
        const message =
          "A browser checks signatures only over HTTPS or on localhost; run “semantic-browser receipt verify” instead";
        throw new ApiError({ code: "insecure_context", message });
      }
      const { keys } = await get("/.well-known/jwks.json", signal);
      return verdict(await verify(input.value, keys));
    });
    outlet.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {File} file */
  async function take(file) {
    input.value = await textOf(file);
    check();
  }

  function invite() {
    outlet.empty(
      "Did the page say that?",
      "A receipt is this server’s signed word that a quote was on a page. Every verified quote in the Read view comes with one.",
    );
  }

  input.value = params.get("jws") ?? "";
  input.addEventListener("input", () => {
    if (outlet.element.dataset.state !== "empty") amend("receipt", { jws: undefined });
    invite();
  });
  if (input.value) check();
  else invite();

  const actions = [
    filePicker("Open a file", "receipt-file", take),
    h("button", { class: "primary", hook: "receipt-submit" }, "Check receipt"),
  ];
  return [
    h(
      "div",
      { class: "workbench receipts" },
      form(
        "card stack",
        check,
        h("label", { class: "field" }, "Receipt", input),
        h("div", { class: "row end" }, actions),
      ),
      outlet.element,
    ),
    dropZone("Drop the receipt to check it", ([file]) => take(file), left),
  ];
}

/** @param {Awaited<ReturnType<typeof verify>>} outcome */
function verdict(outcome) {
  const isGenuine = "receipt" in outcome;
  const [title, meaning] = isGenuine
    ? ["Genuine.", "This server signed it, and nobody has altered it."]
    : ["Not genuine.", outcome.fault];
  announce(`${title} ${meaning}`);
  return h(
    "section",
    { class: "card stack", "aria-label": "Verdict", hook: "receipt-result", "data-genuine": `${isGenuine}` },
    h("p", { class: "notice", "data-tone": isGenuine ? "good" : "bad" }, h("strong", {}, title), " ", meaning),
    isGenuine && contents(outcome.receipt),
  );
}

/** @param {import("../lib/types.js").Receipt} receipt */
function contents(receipt) {
  const { quote, text, span, snapshotId, source, iat } = receipt;
  const facts = Object.entries({
    "Quoted as": quote.trim() !== text && quote,
    Source: sourceLink(source.url),
    Read: dateTime(source.fetchedAt),
    Signed: dateTime(iat * 1000),
  });
  const doubts = [
    source.fetchedBy === "caller" && "It was uploaded, so this proves nothing about any site.",
    (source.status ?? 0) >= 400 && `The site answered with the error ${source.status}.`,
    source.credentials && "It was read with a login or cookies, so others may see another page.",
    source.actions && "It was read after clicks or typing, and typed text may be among its words.",
  ];
  return [
    h("blockquote", { dir: "auto" }, text),
    ...caveats(receipt),
    h(
      "dl",
      { class: "fields" },
      facts.map(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : [])),
    ),
    ...doubts.map((doubt) => doubt && h("p", { class: "notice", "data-tone": "warn" }, doubt)),
    h("a", { href: addressOf("read", { snapshot: snapshotId, span: span.join("-") }) }, "Show it in the snapshot"),
  ];
}
