"""The student's training text: the teachers' labels, varied anew for each epoch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import labels
import numpy as np
from numpy.typing import NDArray
from service import ask

Indexes: TypeAlias = NDArray[np.int64]

GAP = 4  # blank tokens between texts: the farthest that one layer looks
WEIGHTS = {
    "crossner": 8.0,
    "uner-ewt": 5.0,
    "wnut17": 1.5,
    "tweebank": 1.5,
    "docred": 3.0,
    "gum-derived": 2.0,
    "gmb-silver": 0.7,
    "multiconer1": 0.6,
    "multiconer2": 0.6,
    "claimbuster": 0.5,
}
SWAPPED = 0.25  # of names, for another of their type
FRAGMENTS = 0.2  # for each sentence; they stand for headings, cells and list items

AS_WRITTEN, LOWER, UPPER, TITLE, CAPITAL = range(5)
SENTENCE_CASES = (0.92, 0.06, 0.005, 0.015, 0)
FRAGMENT_CASES = (0.45, 0.0, 0.05, 0.5, 0)
SMALL_WORDS = {
    "a",
    "an",
    "and",
    "as",
    "at",
    "by",
    "for",
    "in",
    "of",
    "on",
    "or",
    "the",
    "to",
}


def cases(word: str) -> list[str]:
    capital = word[:1].upper() + word[1:] if word.islower() else word
    return [
        word,
        word.lower(),
        word.upper(),
        word if word in SMALL_WORDS else capital,
        capital,
    ]


def expand(starts: Indexes, lengths: Indexes) -> tuple[Indexes, Indexes]:
    """Return every index of the ranges, end to end, and the range that each came from."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return (starts - lengths.cumsum() + lengths)[owners] + np.arange(
        len(owners)
    ), owners


class Forms:
    """Every spelling in the text, in every case, with its features. Form 0 is blank."""

    def __init__(
        self, work: Path, sentences: Sequence[Any], words: Sequence[str]
    ) -> None:
        written = sorted({token.strip() for s in sentences for token in s["tokens"]})
        spellings = [
            "",
            *sorted({variant for w in written for variant in cases(w)} - {""}),
        ]
        self.index = {spelling: i for i, spelling in enumerate(spellings)}
        self.variants = np.zeros((len(spellings), len(SENTENCE_CASES)), np.int64)
        for word in written:
            self.variants[self.index[word]] = [
                self.index[variant] for variant in cases(word)
            ]
        features, rows = (
            ask(work, "features", spellings),
            {w: i for i, w in enumerate(words)},
        )
        self.words = np.array([rows.get(f["folded"], -1) for f in features])
        self.shapes = np.array([f["shape"] for f in features])
        self.pieces = np.array([f["pieces"] for f in features])
        self.alphabetic = np.array([spelling.isalpha() for spelling in spellings])

    def encode(self, tokens: Sequence[str]) -> tuple[Indexes, NDArray[np.bool_]]:
        """Return each token's form, and whether it touches the token before."""
        forms = np.array([self.index[token.strip()] for token in tokens])
        return forms, np.array([not token.startswith(" ") for token in tokens])


@dataclass
class Stream:
    """One epoch's tokens. Sources index the teachers' labels."""

    forms: Indexes
    glued: NDArray[np.bool_]
    sources: Indexes


class Lessons:
    """The training sentences, end to end, and then one gap."""

    def __init__(self, work: Path, sentences: Sequence[Any], forms: Forms) -> None:
        self.random = np.random.default_rng(0)
        self.all_forms = forms
        tokens = [token for sentence in sentences for token in sentence["tokens"]]
        self.forms, self.glued = forms.encode(tokens + [" "] * GAP)
        taught = [np.load(path)["shares"] for path in sorted(work.glob("taught-*.npz"))]
        mean = sum(shares.astype(np.float32) for shares in taught) / (255 * len(taught))
        self.shares = np.pad(mean, ((0, GAP), (0, 0)))
        self.lengths = np.array([len(sentence["tokens"]) for sentence in sentences])
        self.starts = self.lengths.cumsum() - self.lengths
        weights = np.array(
            [WEIGHTS.get(sentence["set"], 1.0) for sentence in sentences]
        )
        self.weights = weights / weights.sum()
        self._find_names()

    def _find_names(self) -> None:
        """Note the names that the teachers are sure of, which may stand in for one another."""
        best, sure = self.shares.argmax(1), self.shares.max(1) > 0.7
        place = np.where(best > 0, (best - 1) % 4, labels.ONLY)
        self.may_start = np.isin(place, (labels.FIRST, labels.ONLY)) & sure
        self.may_end = np.isin(place, (labels.LAST, labels.ONLY)) & sure
        self.name_lengths = np.zeros(len(best), np.int64)
        self.name_kinds = (best - 1) // 4
        distinct: list[dict[bytes, int]] = [{} for _ in labels.TYPES]
        for start, end, kind in labels.spans(best.tolist()):
            expected = [
                labels.label(kind, at) for at in labels.places(min(end - start, 20))
            ]
            if best[start:end].tolist() == expected and sure[start:end].all():
                self.name_lengths[start] = end - start
                distinct[labels.TYPES.index(kind)][self.forms[start:end].tobytes()] = (
                    start
                )
        self.names = [np.array(list(found.values())) for found in distinct]

    def _texts(self) -> tuple[Indexes, Indexes, Indexes, NDArray[np.bool_]]:
        """Draw sentences and fragments: starts, lengths, cases, and which are fragments."""
        count, random = len(self.starts), self.random
        drawn = random.choice(count, count, p=self.weights)
        starts, lengths = self.starts[drawn], self.lengths[drawn]
        first = starts + random.integers(lengths)
        last = np.minimum(first + random.integers(6, size=count), starts + lengths - 1)
        wordy = self.all_forms.alphabetic[self.forms]
        whole = self.may_start[first] & self.may_end[last] & wordy[first] & wordy[last]
        kept = np.flatnonzero(whole)[: int(count * FRAGMENTS)]
        case = np.r_[
            random.choice(len(SENTENCE_CASES), count, p=SENTENCE_CASES),
            random.choice(len(FRAGMENT_CASES), len(kept), p=FRAGMENT_CASES),
        ]
        starts, lengths = (
            np.r_[starts, first[kept]],
            np.r_[lengths, (last - first + 1)[kept]],
        )
        order = random.permutation(len(starts))
        return starts[order], lengths[order], case[order], order >= count

    def _swap_names(self, sources: Indexes) -> tuple[Indexes, Indexes]:
        """Return the tokens with some names replaced, and the position that each stands for."""
        starts, lengths = sources.copy(), np.ones_like(sources)
        at = np.flatnonzero(self.name_lengths[sources])
        at = at[self.random.random(len(at)) < SWAPPED]
        lengths[expand(at, self.name_lengths[sources[at]])[0]] = 0
        for kind, names in enumerate(self.names):
            chosen = at[self.name_kinds[sources[at]] == kind]
            starts[chosen] = self.random.choice(names, len(chosen))
            lengths[chosen] = self.name_lengths[starts[chosen]]
        return expand(starts, lengths)

    def epoch(self) -> Stream:
        starts, lengths, case, fragment = self._texts()
        # Half the sentences run on into the next, as in a paragraph.
        stops = self.forms[starts + lengths - 1] == self.all_forms.index["."]
        runs_on = (
            stops & ~np.roll(fragment, -1) & (self.random.random(len(starts)) < 0.5)
        )
        gap_starts = np.full_like(starts, len(self.forms) - GAP)
        sources, owners = expand(
            np.c_[starts, gap_starts].ravel(), np.c_[lengths, GAP * ~runs_on].ravel()
        )
        swapped, positions = self._swap_names(sources)
        text = owners[positions] // 2
        opening = np.diff(text, prepend=-1) > 0
        token_case = np.where(
            opening & fragment[text] & (case[text] == 0), CAPITAL, case[text]
        )
        in_place = np.diff(positions, prepend=-1) > 0
        glued = self.glued[np.where(in_place, sources[positions], swapped)] & ~opening
        return Stream(
            self.all_forms.variants[self.forms[swapped], token_case], glued, swapped
        )
