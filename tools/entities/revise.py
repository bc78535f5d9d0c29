"""Trains the reviser, which internal/analyze/entities/tagger/reviser.go runs.

It learns from the labelled names of real pages, from written examples, and from
the public sets, so that it leaves alone what the tagger does well.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import struct
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from export import ONE, ROW_ONE, fixed, layer
from labels import TYPES
from service import ask, read_lines
from student import HIDDEN
from torch import Tensor, nn
from torch.nn import functional

LETTERS = "POLDEWX"  # the types, then no name
MEASURES = 32
EPOCHS, BATCH, RATE, DROPOUT = 14, 256, 2e-3, 0.25
MARKED = re.compile(r"\[([^][|]+)\|([A-Z]+)]")
WRITTEN_WEIGHT = 2  # They were made to show hard cases.
# How many records are drawn from each, so that together they about match the pages.
PUBLIC = {
    "uner-ewt": 12000,
    "crossner": 700,
    "docred": 6500,
    "wnut17": 1500,
    "tweebank": 1600,
    "stackoverflow": 2500,
    "gum-derived": 2500,
}


def label_of(record: Any, span: Sequence[int]) -> str:
    """Return the letters that a public record allows for a span."""
    unmarked = "".join(
        letter for letter, kind in zip(LETTERS, TYPES) if kind not in record["types"]
    )
    for entity in record["entities"]:
        if [entity["start"], entity["end"]] == span and entity["type"] != "OTHER":
            return LETTERS[TYPES.index(entity["type"])]
        if entity["start"] < span[1] and span[0] < entity["end"]:
            return unmarked + "X" if entity["type"] == "OTHER" else ""
    return unmarked + "X"


def public_lessons(data: Path, work: Path) -> Iterator[Any]:
    for name, most in PUBLIC.items():
        records = read_lines(data / f"text/ner/{name}-train.jsonl.gz")
        records = random.Random(0).sample(records, min(most, len(records)))
        found = ask(work, "profiles", (record["text"] for record in records))
        for record, lessons in zip(records, found, strict=True):
            for lesson in lessons:
                if label := label_of(record, lesson["spans"][0]):
                    yield lesson | {"label": label}


def written_lessons(work: Path) -> Iterator[Any]:
    """Read examples.txt: model-written pages, with each name as [name|letters]."""
    lines = Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines()
    found = ask(work, "profiles", (MARKED.sub(r"\1", line) for line in lines))
    for line, lessons in zip(lines, found, strict=True):
        marked = dict(MARKED.findall(line))
        for lesson in lessons:
            yield lesson | {"label": marked.get(lesson["name"], "X")}


def page_lessons(data: Path, work: Path) -> list[Any]:
    command = [str(work.resolve() / "entities"), "lessons", str(data / "pages")]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


class Reviser(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, keys: Sequence[int]) -> None:
        super().__init__()
        self.rows = {key: row for row, key in enumerate(keys, 1)}
        self.hidden = nn.Linear(width, HIDDEN)
        self.output = nn.Linear(HIDDEN, len(LETTERS))
        self.remembered = nn.Embedding.from_pretrained(
            torch.zeros(len(keys) + 1, len(LETTERS)), freeze=False, padding_idx=0
        )

    def encode(self, lessons: Sequence[Any]) -> tuple[Tensor, Tensor]:
        inputs = torch.tensor([lesson["inputs"] for lesson in lessons]) / ONE
        rows = [[self.rows.get(key, 0) for key in each["keys"]] for each in lessons]
        return inputs, torch.tensor(rows)

    def forward(self, inputs: Tensor, rows: Tensor) -> Tensor:
        def drop(values: Tensor) -> Tensor:
            return functional.dropout(values, DROPOUT, self.training)

        inputs = torch.cat([drop(inputs[:, :-MEASURES]), inputs[:, -MEASURES:]], 1)
        if self.training:  # Most names of a new page were never met.
            rows = rows * (torch.rand(len(rows), 1) > 2 * DROPOUT)
        hidden = drop(self.hidden(inputs).relu())
        return self.output(hidden) + self.remembered(rows).sum(1)


def allowed_by(lessons: Sequence[Any]) -> Tensor:
    labels = (lesson["label"].replace("B", "X") for lesson in lessons)
    return torch.tensor([[letter in label for letter in LETTERS] for label in labels])


def train(pages: Sequence[Any], public: Sequence[Any]) -> Reviser:
    torch.manual_seed(0)
    lessons = [*pages, *public]
    keys = sorted({key for lesson in pages for key in lesson["keys"]})
    model = Reviser(len(lessons[0]["inputs"]), keys)
    (inputs, rows), allowed = model.encode(lessons), allowed_by(lessons)
    layers = [*model.hidden.parameters(), *model.output.parameters()]
    table = {"params": model.remembered.parameters(), "lr": 15 * RATE}
    optimiser = torch.optim.AdamW([{"params": layers}, table], RATE, weight_decay=0.05)
    steps = EPOCHS * -(-len(lessons) // BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(lessons)).split(BATCH):
            odds = model(inputs[batch], rows[batch]).log_softmax(1)
            optimiser.zero_grad()
            (-odds.masked_fill(~allowed[batch], -1e9).logsumexp(1).mean()).backward()
            optimiser.step()
            schedule.step()
    model.eval()
    return model


def export(model: Reviser) -> bytes:
    table = fixed(model.remembered.weight, ROW_ONE, "i1")
    entries = (
        struct.pack("<I", key) + table[row].tobytes()
        for key, row in model.rows.items()
        if abs(table[row].astype(int)).max() >= ROW_ONE // 8  # Less decides nothing.
    )
    return layer(model.hidden) + layer(model.output) + b"".join(entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds pages/ and text/"
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("model", type=Path)
    args = parser.parse_args()
    torch.set_num_threads(1)  # so that a run repeats
    public = list(public_lessons(args.data, args.work))
    pages = page_lessons(args.data, args.work)
    pages += WRITTEN_WEIGHT * list(written_lessons(args.work))
    args.model.write_bytes(export(train(pages, public)))


if __name__ == "__main__":
    main()
