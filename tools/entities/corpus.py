"""Step 1: tokenise the public sets and note which labels each token may have.

Writes train.jsonl.xz and dev.jsonl.xz. A token keeps the space before it, if any.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import conventions
import labels
from service import ask, read_lines, write_lines

LABELLED = (
    "uner-ewt",
    "crossner",
    "docred",
    "fewnerd-partial",
    "wnut17",
    "tweebank",
    "btc",
    "stackoverflow",
    "multiconer1",
    "multiconer2",
)
# Only the text of these is used: their labels are noisy, or not of entities.
UNLABELLED = (
    "ner/gmb-silver",
    "ner/gum-derived",
    "claims/szeged-wiki",
    "claims/claimbuster",
)
WATCHED = ("uner-ewt", "wikigold", "worldwide", "crossner", "wnut17", "gum-derived")
MOST_TOKENS = 160


def tokenised(work: Path, path: Path) -> Iterator[Any]:
    records = read_lines(path)
    offsets = ask(work, "tokens", (record["text"] for record in records))
    for record, spans in zip(records, offsets, strict=True):
        if spans:
            yield record | {
                "words": [record["text"][start:end] for start, end in spans],
                "spaces": [
                    i == 0 or spans[i - 1][1] < spans[i][0] for i in range(len(spans))
                ],
                "offsets": spans,
            }


def locate(record: Any, entity: Any) -> tuple[int, int, bool]:
    """Return the tokens that an entity touches, and whether they match it exactly."""
    offsets, span = record["offsets"], (entity["start"], entity["end"])
    touched = [
        i for i, (start, end) in enumerate(offsets) if start < span[1] and span[0] < end
    ]
    if not touched:
        return 0, 0, False
    first, last = touched[0], touched[-1]
    return first, last + 1, (offsets[first][0], offsets[last][1]) == span


def spaced(record: Any, words: Sequence[str]) -> list[str]:
    return [
        " " * space + word for space, word in zip(record["spaces"], words, strict=True)
    ]


def labelled(record: Any, peoples: set[str]) -> dict[str, Any] | None:
    source, words, names = record["set"], record["words"], []
    for entity in record["entities"]:
        start, end, exact = locate(record, entity)
        kinds = conventions.kinds_of(source, entity, words[start:end], peoples)
        names.append(
            conventions.Name(start, end, kinds if exact else conventions.UNKNOWN)
        )
        conventions.trim(words, names[-1])
    allowed = [labels.mask(conventions.UNMARKED.get(source, [labels.NONE]))] * len(
        words
    )
    if source.startswith("multiconer"):
        if not (words := conventions.restore_case(words, names)):
            return None
        # Only linked names are marked, so any other capital may be one too.
        allowed = [1 if word == word.lower() else labels.ANYTHING for word in words]
    for name in names:
        for i, place in zip(
            range(name.start, name.end), labels.places(name.end - name.start)
        ):
            sure = labels.NONE not in name.kinds
            allowed[i] = labels.mask(name.kinds, [place] if sure else range(4))
    return {"set": source, "tokens": spaced(record, words), "allowed": allowed}


def watched(record: Any) -> dict[str, Any]:
    gold = []
    for entity in record["entities"]:
        start, end, exact = locate(record, entity)
        if entity["type"] in record["types"]:
            gold.append([start, end if exact else -1, entity["type"]])
    tokens = spaced(record, record["words"])
    return {
        "set": record["set"],
        "tokens": tokens,
        "gold": gold,
        "types": record["types"],
    }


def fingerprint(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def training(data: Path, work: Path) -> Iterator[dict[str, Any]]:
    dev_files = data.glob("ner/*-dev.jsonl.gz")
    dev = {
        fingerprint(record["text"]) for path in dev_files for record in read_lines(path)
    }
    dev = {text for text in dev if len(text) >= 20}  # "Thanks, John" recurs by chance
    peoples = conventions.nationalities(
        read_lines(data / "ner/gmb-silver-train.jsonl.gz")
    )
    for source in [*(f"ner/{name}" for name in LABELLED), *UNLABELLED]:
        for record in tokenised(work, data / f"{source}-train.jsonl.gz"):
            if len(record["words"]) > MOST_TOKENS or fingerprint(record["text"]) in dev:
                continue
            if source in UNLABELLED:
                yield {"set": record["set"], "tokens": spaced(record, record["words"])}
            elif sentence := labelled(record, peoples):
                yield sentence


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds ner/ and claims/"
    )
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    write_lines(args.work / "train.jsonl.xz", training(args.data, args.work))
    dev = (
        tokenised(args.work, args.data / f"ner/{name}-dev.jsonl.gz") for name in WATCHED
    )
    write_lines(
        args.work / "dev.jsonl.xz", (watched(r) for records in dev for r in records)
    )


if __name__ == "__main__":
    main()
