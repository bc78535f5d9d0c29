// Where a crawl's pages lie.

/**
 * The longest folder that holds all of a crawl's pages, or "" if they are on several sites.
 * @param {import("./types.js").Crawl} crawl
 */
export function folderOf({ url, root, urls = [], include = [], entireSite, subdomains }) {
  if (subdomains) return "";
  const start = URL.parse(root ?? url) ?? undefined;
  // A pattern that spells out a path or an address may lead out of the start's folder. Others only narrow it.
  const beyond = (entireSite ? ["/"] : include)
    .map((pattern) => pattern.replace(/^\^/, ""))
    .filter((pattern) => /^(\/|https?\??:)/.test(pattern))
    .map((pattern) => pattern.replace(/[*\\([?$|].*/, ""));
  const folders = [start, ...urls, ...beyond].map(
    (address) => URL.parse(".", URL.parse(address ?? "", start) ?? "")?.href ?? "",
  );
  const [first, ...others] = folders.map((folder) => folder.split("/").slice(0, -1));
  const differs = first.findIndex((part, i) => others.some((other) => other[i] !== part));
  const shared = differs < 0 ? first : first.slice(0, differs);
  // The scheme, the empty part and the host come first.
  return shared.length < 3 ? "" : `${shared.join("/")}/`;
}

/** The collections that a crawl wrote to in place of the usual ones. @param {import("./types.js").Crawl} crawl */
export function collectionsOf({ index = {} }) {
  return Object.fromEntries(Object.entries(index).filter(([option]) => option.endsWith("Collection")));
}
