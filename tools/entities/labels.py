"""The tagging scheme, in the order of internal/analyze/entities/tagger/decode.go.

Label 0 is outside any name. Each type then has four: a name's first token, a
middle one, its last, and the only token of a one-token name.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

TYPES = ("PERSON", "ORG", "LOC", "PROD", "EVENT", "OTHER")
NONE = "NONE"
FIRST, MIDDLE, LAST, ONLY = range(4)
COUNT = 1 + 4 * len(TYPES)

Span = tuple[int, int, str]


def label(kind: str, place: int) -> int:
    return 0 if kind == NONE else 1 + 4 * TYPES.index(kind) + place


def places(length: int) -> list[int]:
    return [ONLY] if length == 1 else [FIRST, *[MIDDLE] * (length - 2), LAST]


def mask(kinds: Iterable[str], at: Sequence[int] = range(4)) -> int:
    """Return the set of labels for these types at these places, as bits."""
    return sum({1 << label(kind, place) for kind in kinds for place in at})


ANYTHING = mask([NONE, *TYPES])


def _transitions() -> NDArray[np.float32]:
    closed = [0, *(label(kind, place) for kind in TYPES for place in (LAST, ONLY))]
    opening = [0, *(label(kind, place) for kind in TYPES for place in (FIRST, ONLY))]
    table = np.full((COUNT, COUNT), -1e9, np.float32)
    table[np.ix_(closed, opening)] = 0
    for kind in TYPES:
        first, middle, last = (label(kind, place) for place in (FIRST, MIDDLE, LAST))
        table[np.ix_([first, middle], [middle, last])] = 0
    return table


TRANSITIONS = _transitions()


def decode(scores: NDArray[Any]) -> list[int]:
    """Return the best well-formed labels for a sentence's log probabilities."""
    greedy = np.r_[0, scores.argmax(1), 0]
    if not TRANSITIONS[greedy[:-1], greedy[1:]].any():
        return [int(x) for x in greedy[1:-1]]
    best, back = TRANSITIONS[0] + scores[0], []
    for row in scores[1:]:
        paths = best[:, None] + TRANSITIONS
        back.append(paths.argmax(0))
        best = paths.max(0) + row
    path = [int((best + TRANSITIONS[:, 0]).argmax())]
    for pointers in reversed(back):
        path.append(int(pointers[path[-1]]))
    return path[::-1]


def spans(path: Sequence[int]) -> Iterator[Span]:
    start = 0
    for i, value in enumerate(path):
        kind, place = divmod(value - 1, 4)
        if value and place in (FIRST, ONLY):
            start = i
        if value and place in (LAST, ONLY):
            yield start, i + 1, TYPES[kind]


def progress(sentences: Sequence[Any], scores: Iterable[NDArray[Any]]) -> str:
    """Return F1 on each dev set, for the log. Figures to report come from evaluate.py."""
    twice_right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for sentence, rows in zip(sentences, scores, strict=True):
        want = {tuple(span) for span in sentence["gold"]}
        got = {span for span in spans(decode(rows)) if span[2] in sentence["types"]}
        for span in [*want, *got]:
            keys = [sentence["set"]]
            if keys == ["crossner"] and span[2] in ("PROD", "EVENT"):
                keys.append(f"crossner/{span[2]}")
            total.update(keys)
            twice_right.update(keys if span in want and span in got else [])
    return "  ".join(
        f"{key} {100 * twice_right[key] / total[key]:.1f}" for key in sorted(total)
    )
