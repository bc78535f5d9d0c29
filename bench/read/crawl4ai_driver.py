"""Reads one job a line from standard input, and answers each with one line.

Crawl4AI keeps its defaults, but for its log and the browser that it launches.
Times are in nanoseconds.
"""

import asyncio
import json
import sys
import time
from importlib.metadata import version
from typing import Any

from crawl4ai import AsyncWebCrawler, BrowserConfig, CrawlerRunConfig
from crawl4ai.browser_manager import BrowserManager

LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def use_browser(path: str) -> None:
    """Crawl4AI has no setting for the executable."""
    defaults = BrowserManager._build_browser_args
    BrowserManager._build_browser_args = lambda self: (
        defaults(self) | {"executable_path": path}
    )


async def run(crawler: Any, urls: list[str], at_once: int) -> dict[str, Any]:
    """Calls arun itself, since arun_many would pause between a host's pages."""
    slots = asyncio.Semaphore(at_once)

    async def read(url: str) -> int:
        async with slots:
            started = time.perf_counter_ns()
            result = await crawler.arun(url, CrawlerRunConfig(verbose=False))
            if not result.success or not result.markdown.strip():
                raise RuntimeError(f"{url}: {result.error_message}")
            return time.perf_counter_ns() - started

    began = time.perf_counter_ns()
    latencies = await asyncio.gather(*map(read, urls))
    return {"latencies": latencies, "elapsed": time.perf_counter_ns() - began}


async def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    use_browser(sys.argv[1])
    config = BrowserConfig(verbose=False, extra_args=[LOOPBACK_ONLY])
    async with AsyncWebCrawler(config=config) as crawler:
        print(json.dumps(f"Crawl4AI {version('crawl4ai')}"), file=replies, flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            job = json.loads(line)
            reply = await run(crawler, job["urls"], job["atOnce"])
            print(json.dumps(reply), file=replies, flush=True)


asyncio.run(main())
