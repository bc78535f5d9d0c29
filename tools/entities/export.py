"""Writes the student in the layout that internal/analyze/entities/tagger/model.go reads."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from service import ask
from student import Student

MAGIC = b"SBENT1"
ONE, WEIGHT_ONE, ROW_ONE = (
    1 << 8,
    1 << 12,
    1 << 5,
)  # 1.0 as a state, a weight, a table entry
LANES = 16


def fixed(values: torch.Tensor, one: int, kind: str) -> NDArray[Any]:
    limits = np.iinfo(np.dtype(kind))
    scaled = (values.detach().double().cpu().numpy() * one).round()
    return np.asarray(scaled.clip(limits.min, limits.max), kind)


def layer(linear: torch.nn.Linear) -> bytes:
    """Lay weights out by group of 16 outputs, then pair of inputs, then output."""
    padding = -linear.out_features % LANES
    weights = np.pad(fixed(linear.weight, WEIGHT_ONE, "<i2"), ((0, padding), (0, 0)))
    bias = np.pad(fixed(linear.bias, WEIGHT_ONE * ONE, "<i4"), (0, padding))
    grouped = weights.reshape(-1, LANES, linear.in_features // 2, 2).transpose(
        0, 2, 1, 3
    )
    return bytes(grouped.tobytes() + bias.tobytes())


def sections(
    work: Path, student: Student, words: Sequence[str], ordinary: NDArray[Any]
) -> Iterator[bytes]:
    features = ask(work, "features", words)
    keys = np.array([word["key"] for word in features], "<u4")
    order, device = keys.argsort(), student.form_words.device
    pieces = torch.tensor([word["pieces"] for word in features], device=device)
    with torch.no_grad():
        rows = student.words(
            torch.arange(len(words), device=device), student.pieces(pieces).sum(1)
        )
    nibbles = (fixed(rows, 8, "i1") + 8).astype(np.uint8)[order]

    yield MAGIC + struct.pack("<II", len(words), len(student.blocks))
    yield keys[order].tobytes()
    yield np.packbits(ordinary[order], bitorder="little").tobytes()
    yield (nibbles[:, 0::2] | nibbles[:, 1::2] << 4).tobytes()
    yield fixed(student.pieces.weight, ROW_ONE, "i1").tobytes()
    yield fixed(student.shapes.weight, ROW_ONE, "i1").tobytes()
    yield from map(
        layer, (student.input, student.gate_read, student.gate_write, student.output)
    )
    for block in student.blocks:
        yield struct.pack("<I", block.reach) + layer(block.read) + layer(block.write)
