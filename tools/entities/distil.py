"""Step 4: train the student on the teachers' labels, and write the service's model."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import export
import labels
import numpy as np
import torch
from lessons import GAP, Forms, Lessons
from service import read_lines
from student import Student
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
REACHES = (1, 2, 3, 1, 2)
BATCH_TOKENS = 16_384
RATE = 4e-3
# To stop a name's token at the gate is this much worse than to pass another.
MISS_COST = 60.0


def loss_of(student: Student, *batch: torch.Tensor) -> torch.Tensor:
    forms, glued, shares = batch
    gate, passed, scores = student(forms, glued)
    inside, outside = shares[:, 1:].sum(1), shares[:, 0]
    gating = MISS_COST * inside * functional.softplus(
        -gate
    ) + outside * functional.softplus(gate)
    tagging = functional.cross_entropy(scores, shares[passed], reduction="sum")
    return (tagging + 0.2 * gating.sum()) / len(forms)


def progress(student: Student, forms: Forms, dev: Sequence[Any]) -> str:
    stream = forms.encode([token for s in dev for token in s["tokens"] + [" "] * GAP])
    with torch.no_grad():
        _, passed, scores = student.eval()(
            *(torch.from_numpy(a).to(DEVICE) for a in stream)
        )
    table = np.full((len(stream[0]), labels.COUNT), -1e4, np.float32)
    table[:, 0] = 0
    table[passed.cpu().numpy()] = scores.cpu().numpy()
    ends = np.cumsum([len(sentence["tokens"]) + GAP for sentence in dev])
    rows = (part[:-GAP] for part in np.split(table, ends[:-1]))
    return f"{labels.progress(dev, rows)}  passed {len(passed) / np.count_nonzero(stream[0]):.0%}"


def train(student: Student, lessons: Lessons, dev: Sequence[Any], epochs: int) -> None:
    optimiser = torch.optim.AdamW(
        student.parameters(), RATE, (0.9, 0.98), 1e-9, 0.05, fused=True
    )
    shares = torch.from_numpy(lessons.shares).to(DEVICE)
    for epoch in range(epochs):
        student.train()
        stream = lessons.epoch()
        columns = (stream.forms, stream.glued, stream.sources)
        batches = [
            torch.from_numpy(column).to(DEVICE).split(BATCH_TOKENS)
            for column in columns
        ]
        for step, (forms, glued, sources) in enumerate(zip(*batches, strict=True)):
            done = (epoch + step / len(batches[0])) / epochs
            optimiser.param_groups[0]["lr"] = RATE * min(done / 0.02, 1 - done)
            loss_of(student, forms, glued, shares[sources]).backward()
            torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        if epoch % 10 == 9 or epoch in (0, epochs - 1):
            print(
                f"epoch {epoch + 1}: {progress(student, lessons.all_forms, dev)}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("model", type=Path, help="the file to write")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument(
        "--reaches", type=int, nargs="+", default=REACHES, choices=(1, 2, 3, 4)
    )
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    lexicon = dict(np.load(args.work / "lexicon.npz"))
    words = lexicon["words"].tobytes().decode().split("\n")
    sentences, dev = (
        read_lines(args.work / f"{part}.jsonl.xz") for part in ("train", "dev")
    )
    forms = Forms(args.work, sentences + dev, words)
    lessons = Lessons(args.work, sentences, forms)
    student = Student(lexicon, forms, lessons.forms, args.reaches).to(DEVICE)
    train(student, lessons, dev, args.epochs)
    sections = export.sections(args.work, student.eval(), words, lexicon["ordinary"])
    args.model.write_bytes(b"".join(sections))


if __name__ == "__main__":
    main()
