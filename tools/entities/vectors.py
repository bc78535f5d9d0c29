"""Reads the word vectors of spaCy's en_core_web_lg (CC0). Its tagger is not used."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import get_string_id

UNRANKED = 2_000_000


def _folder() -> Path:
    return next(Path(str(files("en_core_web_lg"))).glob("en_core_web_lg-*/vocab"))


@cache
def rows() -> dict[str, int]:
    """Return each spelling's row. All cases of a word share one; commonest come first."""
    strings = json.loads((_folder() / "strings.json").read_text(encoding="utf-8"))
    spellings = {get_string_id(string): string for string in strings}
    keys = srsly.read_msgpack(_folder() / "key2row")
    return {spellings[key]: row for key, row in keys.items() if key in spellings}


def matrix() -> NDArray[np.float32]:
    return np.asarray(np.load(_folder() / "vectors"), np.float32)


@cache
def ranks() -> dict[str, int]:
    """Return each spelling's place by frequency."""
    return {spelling: rank for rank, spelling in enumerate(rows())}


@cache
def usual_spellings() -> dict[str, str]:
    """Map each word in lower case to its commonest spelling inside a sentence."""
    usual: dict[str, str] = {}
    for spelling in rows():
        usual.setdefault(spelling.lower(), spelling)
    # "However" outranks "however" only because it starts sentences.
    very_common = 1500
    return usual | {
        word: word
        for word, spelling in usual.items()
        if spelling.istitle()
        and len(word) > 1
        and ranks().get(word, UNRANKED) < very_common
    }


def is_ordinary(word: str) -> bool:
    """Tell whether a word is usually written in lower case."""
    lower = word.lower()
    return usual_spellings().get(lower) == lower or not any(c.isalpha() for c in word)
