"""The network that the service runs; internal/analyze/entities/tagger/network.go is its twin."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import labels
import numpy as np
import torch
from lessons import GAP, Forms
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

WORD, SHAPE, WIDTH, HIDDEN, GATE = 64, 30, 128, 96, 16
GATE_REACH = 2
SHAPE_ROWS, PIECE_ROWS = 1 << 11, 1 << 14
OWN_ROW_COUNT = 8  # a word seen this often learns a row of its own
DROPOUT = 0.2


def zeroed(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=False)


def chance(share: float | Tensor, like: Tensor) -> Tensor:
    return torch.rand(len(like), device=like.device) < share


class Words(nn.Module):  # type: ignore[misc]
    """Turns what is known of a word into 64 small integers.

    Only those are shipped, so this part may be as slow as it likes.
    """

    def __init__(self, lexicon: Mapping[str, Any], counts: NDArray[Any]) -> None:
        super().__init__()
        self.vectors = nn.Buffer(torch.from_numpy(lexicon["vectors"]))
        usage = lexicon["usage"].astype(np.float32) / 255
        preference = 8 * (usage[:, 1:] - usage[:, :1]) * (usage[:, 1:] > 0)
        traits = np.c_[8 * usage, 4 * preference, 2 * (usage > 0)].astype(np.float32)
        self.traits = nn.Buffer(torch.from_numpy(traits))
        self.lists = nn.Buffer(torch.from_numpy(lexicon["lists"]).float() * 3)
        frequent = counts >= OWN_ROW_COUNT
        self.own_rows = nn.Buffer(torch.from_numpy(frequent.cumsum() * frequent))
        self.own = zeroed(int(frequent.sum()) + 1, WORD)
        inputs = self.vectors.shape[1] + self.traits.shape[1] + self.lists.shape[1]
        self.digest = nn.Sequential(
            nn.Linear(inputs, 384), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(384, WORD)
        )

    def forward(self, words: Tensor, spelling: Tensor) -> Tensor:
        vectors = functional.dropout(
            self.vectors[words].float() / 2, 2 * DROPOUT, self.training
        )
        corpus, own = (
            torch.cat([vectors, self.traits[words]], 1),
            self.own(self.own_rows[words]),
        )
        if self.training:  # most words of the lexicon have no row, and some no vector
            corpus = (
                corpus * (~chance(0.03, words) | (self.traits[words, 0] > 3))[:, None]
            )
            own = own * ~chance(0.3, words)[:, None]
        digest = self.digest(torch.cat([corpus, self.lists[words]], 1))
        exact = 7 * torch.tanh(digest + own + spelling / 4)
        return (exact + (exact.round() - exact).detach()) / 8


class Block(nn.Module):  # type: ignore[misc]
    """Revises a token's state from its own and those `reach` tokens to either side."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.read, self.write = nn.Linear(3 * WIDTH, HIDDEN), nn.Linear(HIDDEN, WIDTH)

    def forward(self, states: Tensor, at: Tensor) -> Tensor:
        around = torch.stack([at - self.reach, at, at + self.reach], 1).flatten()
        hidden = self.read(states.index_select(0, around).view(-1, 3 * WIDTH)).relu()
        change = self.write(functional.dropout(hidden, DROPOUT / 2, self.training))
        return states.index_add(0, at, change)


class Student(nn.Module):  # type: ignore[misc]
    """A cheap gate picks the tokens that may be in a name; only they pass the blocks."""

    def __init__(
        self,
        lexicon: Mapping[str, Any],
        forms: Forms,
        text: NDArray[Any],
        reaches: Sequence[int],
    ) -> None:
        super().__init__()
        counts = np.bincount(
            forms.words[text] + 1, minlength=len(lexicon["vectors"]) + 1
        )[1:]
        self.form_words = nn.Buffer(torch.from_numpy(forms.words))
        self.form_shapes = nn.Buffer(torch.from_numpy(forms.shapes))
        self.form_pieces = nn.Buffer(torch.from_numpy(forms.pieces))
        # Forgetting rare words teaches the network what to do with unknown ones.
        self.forgetting = nn.Buffer(torch.from_numpy(0.15 / (1 + counts / 30)).float())
        self.words = Words(lexicon, counts)
        self.pieces, self.shapes = zeroed(PIECE_ROWS, WORD), zeroed(SHAPE_ROWS, SHAPE)
        self.input = nn.Linear(WORD + SHAPE + 2, WIDTH)
        self.gate_read = nn.Linear((2 * GATE_REACH + 1) * WIDTH, GATE)
        self.gate_write = nn.Linear(GATE, 1)
        self.blocks = nn.ModuleList(map(Block, reaches))
        self.output = nn.Linear(WIDTH, labels.COUNT)

    def embed(self, forms: Tensor, glued: Tensor) -> Tensor:
        distinct, back = forms.unique(return_inverse=True)
        words = self.form_words[distinct]
        spelling = self.pieces(self.form_pieces[distinct]).sum(1)
        known = words >= 0
        if self.training:
            known &= ~chance(self.forgetting[words], words)
        rows = torch.where(known[:, None], self.words(words, spelling), spelling)
        rows = torch.cat(
            [rows, self.shapes(self.form_shapes[distinct]), known[:, None]], 1
        )
        inputs = torch.cat([rows.index_select(0, back), glued[:, None]], 1)
        states = self.input(functional.dropout(inputs, DROPOUT, self.training)).relu()
        return states * (forms > 0)[:, None]

    def forward(self, forms: Tensor, glued: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return every token's gate score, the tokens that passed, and their label scores."""
        states = functional.pad(self.embed(forms, glued), (0, 0, GAP, GAP))
        shifts = range(GAP - GATE_REACH, GAP + GATE_REACH + 1)
        window = torch.cat([states[shift : shift + len(forms)] for shift in shifts], 1)
        gate = self.gate_write(self.gate_read(window).relu())[:, 0]
        passed = ((gate > 0) & (forms > 0)).nonzero()[:, 0]
        for block in self.blocks:
            states = block(states, passed + GAP)
        return gate, passed, self.output(states.index_select(0, passed + GAP))
