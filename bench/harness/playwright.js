// Reads one job a line from standard input, and answers each with one line. Times are in nanoseconds.
const { chromium } = require('playwright-core');
const { version } = require('playwright-core/package.json');
const readline = require('node:readline');

const since = (start) => Number(process.hrtime.bigint() - start);

async function run(browser, { urls, waitUntil, atOnce, keep }) {
  const reply = { latencies: [], contents: [] };
  const queue = urls.entries();
  const began = process.hrtime.bigint();
  await Promise.all(Array.from({ length: atOnce }, async () => {
    for (const [index, url] of queue) {
      const started = process.hrtime.bigint();
      const context = await browser.newContext();
      const page = await context.newPage();
      await page.goto(url, { waitUntil });
      const content = { html: await page.content(), text: await page.evaluate(() => document.body.innerText) };
      reply.latencies[index] = since(started);
      if (keep) reply.contents[index] = content;
      await context.close();
    }
  }));
  return { ...reply, elapsed: since(began) };
}

async function main() {
  // The one switch of ours keeps the browser on loopback.
  const browser = await chromium.launch({ executablePath: process.argv[1], args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
  console.log(JSON.stringify(`Playwright ${version}, Chromium ${browser.version()}`));
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await run(browser, JSON.parse(line))));
  }
  await browser.close();
}

main();
