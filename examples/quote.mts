// Prints what a page says about a quote's subject, and checks the quote.
// Usage: npx tsx quote.mts URL QUOTE

type Part = { snapshotId: string; markdown: string };
type Result = { verified: boolean; match: string; occurrences: { url: string }[] };

async function post<Reply>(path: string, body: object): Promise<Reply> {
  const response = await fetch((process.env.SB_URL ?? "http://127.0.0.1:8080") + path, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-API-Key": process.env.SB_API_KEY ?? "" },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.message);
  return reply;
}

const [url, quote] = process.argv.slice(2);
const { snapshotId, markdown } = await post<Part>("/v1/read", { url, query: quote, maxChars: 2000 });
console.log(markdown);

const { results } = await post<{ results: Result[] }>("/v1/citations", { snapshotId, quotes: [quote] });
console.log([results[0].match, ...results[0].occurrences.map((place) => place.url)].join("\n"));
