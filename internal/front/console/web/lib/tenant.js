// Whose data the console shows.

import { ApiError, get } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { currentKey } from "./key.js";
import { addressOf, currentRoute } from "./route.js";

/** The tenant whose data the page may hold. @type {string | undefined} */
let known;
let asking = new AbortController();

/** Names the key's tenant. For another than before, the page starts afresh, so that it holds nothing of the last. */
export async function showTenant() {
  asking.abort();
  asking = new AbortController();
  const caller = await whoAmI(asking.signal);
  if (!caller) return;
  const { tenant, readOnly } = caller;
  if (known && known !== tenant) {
    const { view } = currentRoute();
    history.replaceState(null, "", addressOf(view === "key" ? "read" : view));
    return location.reload();
  }
  known = tenant;
  fill(
    byId("caller"),
    tenant &&
      tenant !== "default" &&
      h("span", { class: "badge", "data-tone": "live", title: "Tenant", hook: "tenant" }, tenant),
    readOnly && h("span", { class: "badge" }, "Search only"),
  );
}

/**
 * A caller whom the server refuses has no tenant. Of any other failure the views will tell.
 * @param {AbortSignal} signal @returns {Promise<{tenant?: string, readOnly?: boolean} | undefined>}
 */
function whoAmI(signal) {
  // A wrong key is asked for again at once. With none, the prompt waits until a view needs one.
  return get("/v1/whoami", signal, currentKey() !== "").catch((error) =>
    error instanceof ApiError && error.code === "unauthorized" ? {} : undefined,
  );
}
