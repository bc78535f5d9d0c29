// Drives /v2 with Firecrawl's JavaScript SDK.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import Firecrawl from '@mendable/firecrawl-js';

const { SITE, FIRECRAWL_API_URL: apiUrl, FIRECRAWL_API_KEY: apiKey } = process.env;
assert.match(apiUrl, /^http:\/\/127\.0\.0\.1:/);
const client = new Firecrawl({ apiUrl, apiKey });
const [docs, mull, coll, gone, staff] = ['', 'mull', 'coll', 'gone', 'staff'].map((name) => `${SITE}/docs/${name}`);
const quote = /The ferry to Mull sails at 9:30/;
const pollInterval = 1;

const sources = (job) => job.data.map((page) => page.metadata.sourceURL).sort();

const checks = {
  async scrape() {
    const formats = ['markdown', 'html', 'rawHtml', 'links', 'images', 'summary', { type: 'screenshot', fullPage: true }];
    const page = await client.scrape(mull, { formats, includeTags: ['main'], timeout: 60000 });
    for (const text of [page.markdown, page.html, page.rawHtml, page.summary]) assert.match(text, quote);
    assert.deepEqual([page.links, page.images], [[], [`${docs}ship.png`]]);
    assert.equal((await fetch(page.screenshot)).headers.get('content-type'), 'image/png');
    assert.match(page.metadata.snapshotId, /^snap_/);
  },
  async actions() {
    const actions = [{ type: 'click', selector: '#port' }, { type: 'write', text: 'Coll' }, { type: 'press', key: 'Tab' }, { type: 'press', key: 'Enter' }];
    assert.match((await client.scrape(`${SITE}/form`, { actions })).markdown, /Booked for Coll/);
  },
  async changeTracking() {
    const track = (fare) => client.scrape(`${SITE}/fare`, { formats: ['markdown', { type: 'changeTracking', modes: ['git-diff'] }], headers: { 'X-Fare': fare } });
    assert.equal((await track('12')).changeTracking.changeStatus, 'new');
    const { changes } = (await track('14')).changeTracking.diff.json.files[0].chunks[0];
    assert.deepEqual(changes.at(-1), { type: 'add', add: true, ln: 3, content: '+A return costs 14 pounds.' });
  },
  async parse() {
    const data = await (await fetch(`${SITE}/timetable.pdf`)).arrayBuffer();
    assert.match((await client.parse({ data, filename: 'timetable.pdf' }, { formats: ['markdown'] })).markdown, quote);
  },
  async map() {
    assert.deepEqual((await client.map(docs, { sitemap: 'skip' })).links.map((link) => link.url).sort(), [docs, coll, mull]);
  },
  async crawl() {
    const webhook = { url: `${SITE}/hook`, events: ['completed'] };
    const job = await client.crawl(docs, { excludePaths: ['coll$'], scrapeOptions: { formats: ['links'] }, webhook, pollInterval });
    assert.deepEqual([job.status, sources(job)], ['completed', [docs, mull]]);
    const { errors, robotsBlocked } = await client.getCrawlErrors(job.id);
    assert.deepEqual([errors.map((error) => error.url), robotsBlocked], [[gone], [staff]]);
    assert.equal(await client.cancelCrawl(job.id), false);
    let messages = [];
    for (let tries = 0; tries < 300 && messages.length === 0; tries++) messages = await setTimeout(100).then(() => fetch(webhook.url)).then((reply) => reply.json());
    assert.deepEqual(messages.map(({ body }) => JSON.parse(body).type), ['crawl.completed']);
  },
  async batch() {
    const job = await client.batchScrape([mull, gone], { options: { formats: ['markdown'] }, pollInterval });
    assert.deepEqual(sources(job), [mull]);
    assert.match(job.data[0].markdown, quote);
    assert.deepEqual((await client.getBatchScrapeErrors(job.id)).errors.map((error) => error.url), [gone]);
  },
  async cancel() {
    const [crawl, batch] = [await client.startCrawl(`${SITE}/silent`), await client.startBatchScrape([`${SITE}/silent`])];
    assert.deepEqual((await client.getActiveCrawls()).crawls.map(({ id }) => id), [crawl.id]);
    assert.deepEqual([await client.cancelCrawl(crawl.id), await client.cancelBatchScrape(batch.id)], [true, true]);
    assert.equal((await client.getCrawlStatus(crawl.id)).status, 'cancelled');
    assert.equal((await client.getBatchScrapeStatus(batch.id)).status, 'cancelled');
  },
  async refusals() {
    await assert.rejects(client.scrape(mull, { proxy: 'stealth' }), { status: 400, message: /proxy is not supported/ });
    await assert.rejects(client.scrape(mull, { formats: [{ type: 'json', prompt: 'the fare' }] }), { status: 400, message: /"json"/ });
    await assert.rejects(client.getCreditUsage(), { status: 404, message: /is not supported/ });
  },
};

for (const check of Object.values(checks)) await check();
console.log('passed', ...Object.keys(checks));
