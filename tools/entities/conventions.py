"""Brings the training sets' labels to one convention.

A name has no leading "the" or title and no trailing "'s". Nationalities and
common nouns are not names. OTHER is a work, an award, a law or the like. Where a
set's label leaves doubt, several types are allowed and the teacher chooses.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import vectors
from labels import NONE, TYPES

MISCELLANEOUS = (NONE, "PROD", "EVENT", "OTHER")
UNKNOWN = (NONE, *TYPES)

# What a token outside every marked span may be, where it is not just NONE.
UNMARKED = {
    "uner-ewt": MISCELLANEOUS,
    "btc": MISCELLANEOUS,
    "wnut17": (NONE, "EVENT"),
    "fewnerd-partial": UNKNOWN,
}

# What a source's own label may stand for, where it is not just its type.
FINE = {
    "MISC": MISCELLANEOUS,
    "misc": (NONE, "PROD", "OTHER"),
    "theory": (NONE, "OTHER"),
    "other-currency": (NONE,),
    "CW": ("OTHER", "PROD"),
    "WrittenWork": ("OTHER", "ORG"),
    "art-writtenart": ("OTHER", "ORG"),
    "magazine": ("OTHER", "ORG"),
    "Software": ("PROD", "ORG"),
    "Website": ("PROD", "ORG"),
}
FINE_ONE_WORD = {
    "organization-religion": (NONE, "OTHER"),
    "product-car": ("PROD", "ORG"),
}

TITLE = re.compile(
    r"mr|mrs|ms|dr|prof|professor|president|sir|senator|sen|gov|governor|pm|gen|rev|judge|\.",
    re.IGNORECASE,
)
ADHERENT = re.compile(
    r"(Republican|Democrat|Democratic|Catholic|Christian|Muslim|Jew|Jewish)s?"
)
GENERIC = re.compile(
    r"(api|cpu|gpu|ram|ide|ui|gui|dvd|cd|tv|usb|pc|os|db|sdk)s?", re.IGNORECASE
)
ADJECTIVE = re.compile(r"[A-Z][a-z]+(ians?|ese|ish|ic|ans?)")
SMALL_WORD = re.compile(r"of|the|and|in|for|on|at|to|an?|de|la|von|van|der|'s")


@dataclass
class Name:
    """A marked span of tokens, and the types that it may have."""

    start: int
    end: int
    kinds: Sequence[str]


def nationalities(news: Sequence[Any]) -> set[str]:
    """Return the words that the Groningen Meaning Bank mostly marks as nationalities."""
    votes: Counter[str] = Counter()
    for record in news:
        for entity in record["entities"]:
            word = record["text"][entity["start"] : entity["end"]]
            votes[word] += 1 if entity["fine"] == "gpe" else -1
    return {
        word
        for word, vote in votes.items()
        if vote > 1 and not word.endswith(("a", "."))
    }


def trim(words: Sequence[str], name: Name) -> None:
    while name.end - name.start > 1:
        first = words[name.start]
        if first == "the" or (name.kinds == ("PERSON",) and TITLE.fullmatch(first)):
            name.start += 1
        elif words[name.end - 1] in ("'s", "’s") and name.kinds in (
            ("PERSON",),
            ("LOC",),
        ):
            name.end -= 1
        else:
            return


def kinds_of(
    source: str, entity: Any, words: Sequence[str], peoples: set[str]
) -> Sequence[str]:
    """Return the types that a source's entity may have under our convention."""
    text, kind, fine = " ".join(words), entity["type"], entity["fine"]
    if kind != "PERSON" and (text in peoples or ADHERENT.fullmatch(text)):
        return (NONE,)
    if kind == "PROD" and GENERIC.fullmatch(text):
        return (NONE,)
    if (
        source == "stackoverflow"
        and text.islower()
        and all(map(vectors.is_ordinary, words))
    ):
        return (NONE,) if fine in ("Application", "Device") else (NONE, kind)
    if source == "docred" and kind in ("LOC", "ORG") and ADJECTIVE.fullmatch(text):
        return (NONE, kind)
    if "@" in text:
        return UNKNOWN
    if len(words) == 1 and fine in FINE_ONE_WORD:
        return FINE_ONE_WORD[fine]
    return FINE.get(fine, (kind,))


def restore_case(words: Sequence[str], names: Sequence[Name]) -> list[str] | None:
    """Give a lower-cased sentence its capitals, or return None if they cannot be known."""
    usual = vectors.usual_spellings()
    cased = [usual.get(word, word.capitalize()) for word in words]
    for name in names:
        inside = range(name.start, name.end)
        if name.kinds != ("PERSON",) and all(
            vectors.is_ordinary(words[i]) for i in inside
        ):
            if name.kinds == ("PROD",) or len(inside) == 1:
                name.kinds = (NONE,)
                continue
            if name.kinds != ("ORG",):
                return None
        for i in inside:
            if cased[i].islower() and (
                i == name.start or not SMALL_WORD.fullmatch(cased[i])
            ):
                cased[i] = cased[i].capitalize()
    return [cased[0][0].upper() + cased[0][1:], *cased[1:]]
