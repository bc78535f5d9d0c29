"""Prints trafilatura's main text for each page of a labelled set, as the scorer reads it.

Usage: trafilatura_driver.py SET.jsonl.gz

The peer keeps its defaults, but leaves out readers' comments, as the labels do.
It is given the HTML, so it fetches nothing.
"""

import gzip
import json
import sys

from trafilatura import extract


def main() -> None:
    with gzip.open(sys.argv[1]) as lines:
        for page in map(json.loads, lines):
            text = extract(page["html"], include_comments=False)
            print(json.dumps({"id": page["id"], "text": text or ""}))


if __name__ == "__main__":
    main()
