// Draws the issues and the digest of a Surface.

import { announce, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { badge, batched } from "../lib/parts.js";

/** @param {import("../lib/types.js").Verdict} verdict */
export function verdict({ accepted, issues, digest }) {
  const [title, found] = [
    accepted ? "Accepted" : "Rejected",
    issues.length ? count(issues.length, "issue") : "no issues",
  ];
  announce(`${title} with ${found}`);
  return h(
    "section",
    { class: "card stack", "aria-label": "Verdict", hook: "verdict", "data-accepted": `${accepted}` },
    h("p", { class: "notice", "data-tone": accepted ? "good" : "bad" }, h("strong", {}, title), ` with ${found}.`),
    issues.length > 0 && batched(h("ul", { class: "issues", "aria-label": "Issues" }), issues, issue),
    digest && [
      h(
        "div",
        { class: "row" },
        h("h2", { class: "label grow" }, "Digest"),
        digest.truncated && badge(`Truncated: ${count(digest.omittedObservations, "observation")} left out`, "warn"),
        badge(count(digest.bytes, "byte")),
      ),
      h("pre", { hook: "digest" }, digest.text),
    ],
  );
}

/** @param {import("../lib/types.js").Issue} issue */
function issue({ code, severity, path, message }) {
  return h(
    "li",
    { hook: "issue", "data-code": code, "data-severity": severity },
    h(
      "p",
      { class: "row" },
      badge(severity, severity === "error" ? "bad" : "warn"),
      h("strong", {}, code),
      h("code", {}, path || "(root)"),
    ),
    h("p", {}, message),
  );
}
