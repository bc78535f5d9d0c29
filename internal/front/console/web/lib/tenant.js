// Whose data the console shows.

import { get } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { currentKey } from "./key.js";
import { badge } from "./parts.js";
import { addressOf, currentRoute } from "./route.js";

/** Whose data the page may hold: a tenant's or, if the server would not say, a key's. @type {string | undefined} */
let holder;
let asking = new AbortController();

/** Names the key's tenant. For another than before, the page starts afresh, so that it holds nothing of the last. */
export async function showTenant() {
  asking.abort();
  const { signal } = (asking = new AbortController());
  // A wrong key is asked for again at once. With none, the prompt waits until a view needs one.
  /** @type {{tenant?: string, readOnly?: boolean, code?: string}} */
  const { tenant, readOnly, code } = await get("/v1/whoami", signal, currentKey() !== "").catch((error) => error);
  if (signal.aborted) return;

  const caller = code === "unauthorized" ? undefined : (tenant ?? `key ${currentKey()}`);
  if (holder && holder !== caller) {
    const { view } = currentRoute();
    history.replaceState(null, "", addressOf(view === "key" ? "read" : view));
    return location.reload();
  }
  holder = caller;
  const name = h("span", { class: "badge", "data-tone": "live", hook: "tenant" }, tenant);
  fill(byId("caller"), tenant && tenant !== "default" && ["Tenant", name], readOnly && badge("Search only"));
}
