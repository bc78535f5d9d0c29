"""Scores the service's entities on the dev sets, and times its tagger, beside spaCy's."""

from __future__ import annotations

import argparse
import importlib
import os
import re
import resource
import sys
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from service import ask, read_lines

TARGETS = {
    "uner-ewt": {"ALL": 77},
    "wikigold": {"ALL": 73},
    "worldwide": {"ALL": 75},
    "crossner": {"ALL": 68, "PROD": 40, "EVENT": 40},
}
OTHER_SETS = ("docred", "gum-derived", "wnut17", "tweebank", "btc", "stackoverflow")
COLUMNS = ("ALL", "PERSON", "ORG", "LOC", "PROD", "EVENT")
SPEED_TARGET = 10
TIMED_EVERY = 3  # a third of the text keeps spaCy's turn to some seconds
SPACY_TYPES = {
    "PERSON": "PERSON",
    "ORG": "ORG",
    "GPE": "LOC",
    "LOC": "LOC",
    "FAC": "LOC",
    "PRODUCT": "PROD",
    "EVENT": "EVENT",
}
# spaCy counts "the" and "'s" as part of a name, and most sets do not.
BARE_NAME = re.compile(r"(?:[Tt]he\s+)?(.+?)(?:\s*['’]s)?", re.DOTALL)


@cache
def spacy_pipeline() -> Any:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return importlib.import_module("spacy").load("en_core_web_lg", enable=["ner"])


def spacy_entities(doc: Any) -> list[Any]:
    return [
        {"start": name.start(1), "end": name.end(1), "type": SPACY_TYPES[e.label_]}
        for e in doc.ents
        if e.label_ in SPACY_TYPES
        and (name := BARE_NAME.fullmatch(doc.text, e.start_char, e.end_char))
    ]


def f1_by_type(
    scorer: Any, gold: Sequence[Any], found: Iterable[Any]
) -> dict[str, float]:
    predicted = [
        {"id": r["id"], "entities": e} for r, e in zip(gold, found, strict=True)
    ]
    return {
        kind: 100 * counts.f1 for kind, counts in scorer.score(gold, predicted).items()
    }


def accuracy(scorer: Any, work: Path, name: str, gold: Sequence[Any]) -> list[str]:
    """Print a set's row of the table, and return the targets that it misses."""
    texts = [record["text"] for record in gold]
    f1 = f1_by_type(scorer, gold, ask(work, "find", texts))
    peer = f1_by_type(scorer, gold, map(spacy_entities, spacy_pipeline().pipe(texts)))
    print(
        f"{name:14} {peer['ALL']:7.1f}",
        *(f"{f1[kind]:7.1f}" if kind in f1 else " " * 7 for kind in COLUMNS),
    )
    return [
        f"{name} {kind}"
        for kind, least in TARGETS.get(name, {}).items()
        if f1[kind] < least
    ]


def our_seconds(work: Path, command: str, texts: Sequence[str]) -> float:
    """Return the program's CPU time, with its start, model loading and JSON."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ask(work, command, texts)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def spacy_seconds(texts: Sequence[str]) -> float:
    """Return the CPU time of spaCy's tokeniser and entity recogniser, once loaded."""
    pipeline = spacy_pipeline()
    start = time.process_time()
    for _ in pipeline.pipe(texts):
        pass
    return time.process_time() - start


def speed(work: Path, texts: Sequence[str]) -> list[str]:
    words = sum(len(text.split()) for text in texts)
    ours = {
        "tagger": our_seconds(work, "tag", texts),
        "all of Find": our_seconds(work, "find", texts),
    }
    theirs = spacy_seconds(texts)
    print(f"\nWords per CPU second, over {words:,} words")
    for name, seconds in {"spaCy lg": theirs, **ours}.items():
        print(f"{name:14} {words / seconds:9,.0f} {theirs / seconds:6.1f} x")
    print(
        f"\nStart, load and tag one word: {1000 * our_seconds(work, 'tag', ['Paris']):.0f} ms"
    )
    return ["speed"] if theirs / ours["tagger"] < SPEED_TARGET else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ner/")
    parser.add_argument("scorers", help="the folder that holds score_entities.py")
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    sys.path.append(args.scorers)
    scorer = importlib.import_module("score_entities")

    sets = {
        n: read_lines(args.data / f"ner/{n}-dev.jsonl.gz")
        for n in (*TARGETS, *OTHER_SETS)
    }
    print(f"{'Entity F1':14}", *(f"{kind:>7}" for kind in ("spaCy", *COLUMNS)))
    missed = [
        m
        for name, gold in sets.items()
        for m in accuracy(scorer, args.work, name, gold)
    ]
    texts = [record["text"] for name in TARGETS for record in sets[name][::TIMED_EVERY]]
    if missed := missed + speed(args.work, texts):
        sys.exit(f"Below target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
