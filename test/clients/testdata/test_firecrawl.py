"""Drives /v2 with Firecrawl's Python SDK, and with LangChain's loaders."""

import asyncio
import hashlib
import hmac
import json
import os
import threading
import time
import unittest

import requests
from firecrawl import AsyncFirecrawl, Firecrawl
from firecrawl.v2.types import ParseOptions, ScrapeOptions, WebhookConfig
from firecrawl.v2.utils.error_handler import (
    BadRequestError,
    FirecrawlError,
    UnauthorizedError,
)
from langchain_community.document_loaders.firecrawl import FireCrawlLoader
from langchain_firecrawl import FirecrawlLoader

SITE = os.environ["SITE"]
ACCESS = {
    "api_url": os.environ["FIRECRAWL_API_URL"],
    "api_key": os.environ["FIRECRAWL_API_KEY"],
}
DOCS, MULL, COLL, GONE, STAFF = (
    f"{SITE}/docs/{name}" for name in ("", "mull", "coll", "gone", "staff")
)
QUOTE = "The ferry to Mull sails at 9:30"
POLL = {"poll_interval": 0.2}

client = Firecrawl(**ACCESS)


def sources(documents: list) -> list[str]:
    return sorted(document.metadata.source_url for document in documents)


def messages_of(job_id: str) -> list[dict]:
    """Waits for a job's last message, and returns them all."""
    for _ in range(300):
        messages = [
            one for one in requests.get(f"{SITE}/hook").json() if job_id in one["body"]
        ]
        if messages and json.loads(messages[-1]["body"])["type"].endswith(".completed"):
            return messages
        time.sleep(0.1)
    raise TimeoutError("the webhook was not told of the job's end")


class SDK(unittest.TestCase):
    def test_scrape_gives_each_format_and_a_receipt(self) -> None:
        formats = [
            "markdown",
            "html",
            "raw_html",
            "links",
            "images",
            "screenshot",
            "summary",
        ]
        page = client.scrape(MULL, formats=formats, exclude_tags=[".fare"])
        for text in (page.markdown, page.html, page.raw_html, page.summary):
            self.assertIn(QUOTE, text)
        self.assertNotIn("twelve pounds", page.markdown + page.html)
        self.assertEqual(page.links, [f"{SITE}/"])
        self.assertTrue(page.screenshot.startswith("data:image/png;base64,"))
        self.assertEqual(
            (page.metadata.title, page.metadata.status_code), ("Page /docs/mull", 200)
        )
        self.assertEqual(
            client.scrape(MULL, formats=["images"]).images, [f"{DOCS}ship.png"]
        )

        checked = requests.post(
            ACCESS["api_url"] + "/v1/citations",
            json={
                "snapshotId": page.metadata.extras["snapshotId"],
                "quotes": [QUOTE],
                "receipt": True,
            },
            headers={"X-API-Key": ACCESS["api_key"]},
        )
        self.assertTrue(checked.json()["results"][0]["receipt"])

    def test_actions(self) -> None:
        actions = [
            {"type": "click", "selector": "#port"},
            {"type": "write", "text": "Coll"},
            {"type": "screenshot", "full_page": True},
            {"type": "click", "selector": "button"},
            {"type": "wait", "milliseconds": 50},
            {"type": "scrape"},
        ]
        page = client.scrape(f"{SITE}/form", actions=actions, wait_for=50)
        self.assertIn("Booked for Coll", page.markdown)
        self.assertIn("Booked for Coll", page.actions["scrapes"][0]["html"])
        self.assertEqual(len(page.actions["screenshots"]), 1)

    def test_change_tracking_with_headers(self) -> None:
        formats = ["markdown", {"type": "change_tracking", "modes": ["git-diff"]}]
        changes = [
            client.scrape(
                f"{SITE}/fare", formats=formats, headers={"X-Fare": fare}
            ).change_tracking
            for fare in ("12", "12", "14")
        ]
        self.assertEqual(
            [change["changeStatus"] for change in changes], ["new", "same", "changed"]
        )
        self.assertIn("+A return costs 14 pounds.", changes[2]["diff"]["text"])

    def test_parse(self) -> None:
        pdf = requests.get(f"{SITE}/timetable.pdf").content
        page = client.parse(
            pdf, filename="timetable.pdf", options=ParseOptions(formats=["markdown"])
        )
        self.assertIn(QUOTE, page.markdown)
        self.assertEqual(page.metadata.num_pages, 1)

    def test_map(self) -> None:
        self.assertEqual(
            sorted(link.url for link in client.map(DOCS).links), [DOCS, COLL, MULL]
        )
        self.assertEqual(
            [link.url for link in client.map(DOCS, search="coll").links], [COLL]
        )

    def test_crawl_with_errors_and_a_webhook(self) -> None:
        webhook = WebhookConfig(
            url=f"{SITE}/hook", headers={"X-Token": "oban"}, metadata={"for": "ann"}
        )
        job = client.crawl(
            DOCS,
            scrape_options=ScrapeOptions(formats=["markdown"]),
            webhook=webhook,
            **POLL,
        )
        self.assertEqual((job.status, job.completed, job.total), ("completed", 3, 3))
        self.assertEqual(sources(job.data), [DOCS, COLL, MULL])
        errors = client.get_crawl_errors(job.id)
        self.assertEqual(
            ([error.url for error in errors.errors], errors.robots_blocked),
            ([GONE], [STAFF]),
        )

        secret = hashlib.sha256(ACCESS["api_key"].encode()).hexdigest().encode()
        types = []
        for message in messages_of(job.id):
            signature = hmac.new(secret, message["body"].encode(), "sha256").hexdigest()
            self.assertEqual(
                (message["signature"], message["token"]),
                (f"sha256={signature}", "oban"),
            )
            body = json.loads(message["body"])
            self.assertEqual(body["metadata"], {"for": "ann"})
            types.append(body["type"])
        self.assertEqual(
            types, ["crawl.started", *["crawl.page"] * 4, "crawl.completed"]
        )

    def test_batch_with_errors(self) -> None:
        job = client.batch_scrape([MULL, COLL], formats=["html"], **POLL)
        self.assertEqual((job.status, sources(job.data)), ("completed", [COLL, MULL]))
        started = client.start_batch_scrape(
            [MULL, GONE, "http://"], webhook=f"{SITE}/hook"
        )
        self.assertEqual(started.invalid_urls, ["http://"])
        messages_of(started.id)
        self.assertIn(
            QUOTE, client.get_batch_scrape_status(started.id).data[0].markdown
        )
        self.assertEqual(
            [error.url for error in client.get_batch_scrape_errors(started.id).errors],
            [GONE],
        )

    def test_cancel(self) -> None:
        crawl, batch = (
            client.start_crawl(f"{SITE}/silent"),
            client.start_batch_scrape([f"{SITE}/silent"]),
        )
        self.assertEqual(
            [active.id for active in client.get_active_crawls().crawls], [crawl.id]
        )
        self.assertTrue(client.cancel_crawl(crawl.id))
        self.assertTrue(client.cancel_batch_scrape(batch.id))
        self.assertEqual(client.get_crawl_status(crawl.id).status, "cancelled")
        self.assertEqual(client.get_batch_scrape_status(batch.id).status, "cancelled")

    def test_watcher_falls_back_on_polling(self) -> None:
        watcher, done = (
            client.watcher(client.start_crawl(DOCS).id, **POLL),
            threading.Event(),
        )
        watcher.add_listener(
            lambda job: job.status == "completed" and len(job.data) == 3 and done.set()
        )
        watcher.start()
        self.addCleanup(watcher.stop)
        self.assertTrue(done.wait(60))

    def test_async_client(self) -> None:
        async def read() -> tuple:
            other = AsyncFirecrawl(**ACCESS)
            return (
                await other.scrape(MULL),
                await other.crawl(url=DOCS, limit=1, **POLL),
                await other.map(DOCS),
            )

        page, job, site = asyncio.run(read())
        self.assertIn(QUOTE, page.markdown)
        self.assertEqual((sources(job.data), len(site.links)), ([DOCS], 3))

    def test_refusals(self) -> None:
        with self.assertRaisesRegex(BadRequestError, "mobile is not supported"):
            client.scrape(MULL, mobile=True)
        with self.assertRaisesRegex(
            BadRequestError, "allowExternalLinks is not supported"
        ):
            client.start_crawl(DOCS, allow_external_links=True)
        with self.assertRaisesRegex(FirecrawlError, "/v2/search is not supported"):
            client.search("ferries")
        with self.assertRaisesRegex(FirecrawlError, "no such job"):
            client.get_crawl_status("none")
        with self.assertRaises(UnauthorizedError):
            Firecrawl(api_url=ACCESS["api_url"], api_key="another").scrape(MULL)


class LangChain(unittest.TestCase):
    def test_loaders(self) -> None:
        for loader in (FirecrawlLoader, FireCrawlLoader):
            with self.subTest(loader.__module__):
                [page] = loader(MULL, mode="scrape", **ACCESS).load()
                self.assertIn(QUOTE, page.page_content)
                self.assertTrue(page.metadata["snapshotId"])
                crawled = loader(DOCS, mode="crawl", params=dict(POLL), **ACCESS).load()
                self.assertEqual(
                    sorted(page.metadata["source_url"] for page in crawled),
                    [DOCS, COLL, MULL],
                )
                mapped = loader(DOCS, mode="map", **ACCESS).load()
                self.assertEqual(
                    sorted(page.page_content for page in mapped), [DOCS, COLL, MULL]
                )


if __name__ == "__main__":
    unittest.main()
