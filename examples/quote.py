"""Prints a page as Markdown, and checks a quote against it.

Usage: python3 quote.py URL QUOTE
"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def post(path: str, body: dict[str, Any]) -> Any:
    server = os.environ.get("SB_URL", "http://127.0.0.1:8080")
    key = os.environ.get("SB_API_KEY", "")
    headers = {"Content-Type": "application/json", "X-API-Key": key}
    try:
        with urlopen(Request(server + path, json.dumps(body).encode(), headers)) as r:
            return json.load(r)
    except HTTPError as error:
        sys.exit(json.load(error)["message"])


url, quote = sys.argv[1:]
part = post("/v1/read", {"url": url, "maxChars": 4000})
snapshot = {"snapshotId": part["snapshotId"]}
print(part["markdown"], end="")
while part["truncated"]:
    part = post("/v1/read", snapshot | {"cursor": part["nextCursor"]})
    print(part["markdown"], end="")

[result] = post("/v1/citations", snapshot | {"quotes": [quote]})["results"]
print(result["match"], *(place["url"] for place in result["occurrences"]), sep="\n")
