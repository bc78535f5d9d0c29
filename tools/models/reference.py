"""Writes what Hugging Face's own libraries make of awkward text, for the tests of internal/model.

Usage: reference.py OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForSequenceClassification

EMBEDDERS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]
CLASSIFIERS = [
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
]
AWKWARD = [
    "",
    "  two\tspaces\r\n and\u00a0a no\u2011break\u200b one ",
    "Cafe\u0301 na\u00efve STRA\u1e9eE \u0130stanbul \u03a3\u039f\u03a6\u039f\u03a3",
    "\u6771\u4eac\u306f\uff76\uff9e\uff78\uff21\u2460 \ud55c\uad6d\uc5b4",
    "\u0645\u064e\u0631\u062d\u0628\u0627 \u0939\u093f\u0928\u094d\u0926\u0940 \u0e44\u0e17\u0e22",
    "\U0001f469\u200d\U0001f680 \ufb01ne \u00bd \u2122 \u2026 \u20ac5",
    "os.path.join(a,b) C++ don't 3.14e-10 pg_cancel_backend",
    "nul\u0000 bell\u0007 soft\u00adhyphen \ufffd \ue000",
    "a [SEP] b [MASK] c <s> d </s> <mask>",
    "x" * 120,
]
TEXTS = [
    "How do I stop a query that hangs?",
    "The harbour's ferry leaves at 07:15, and costs \u20ac4.20. " * 6,
]
PAIRS = [
    ["The ferry leaves at seven.", "The ferry sails in the morning."],
    ["when does the ferry leave", "Tickets are sold on board. " * 40],
]


def tokenizer_of(name: str) -> Any:
    tokenizer = Tokenizer.from_pretrained(name)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def run(model: Any, encoding: Any) -> Any:
    inputs = {"input_ids": torch.tensor([encoding.ids])}
    if getattr(model.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = torch.tensor([encoding.type_ids])
    return model(**inputs)


def rounded(values: Any) -> list[float]:
    return [round(value, 4) for value in values.tolist()]


def describe(name: str) -> dict[str, Any]:
    tokenizer = tokenizer_of(name)
    ids = [tokenizer.encode(text).ids for text in AWKWARD]
    if name in CLASSIFIERS:
        model = AutoModelForSequenceClassification.from_pretrained(name).float()
        outputs = [run(model, tokenizer.encode(*pair)).logits[0] for pair in PAIRS]
        return {"ids": ids, "logits": [rounded(logits) for logits in outputs]}
    model = AutoModel.from_pretrained(name).float()
    states = [run(model, tokenizer.encode(text)).last_hidden_state for text in TEXTS]
    vectors = [torch.nn.functional.normalize(state.mean(1))[0] for state in states]
    return {"ids": ids, "vectors": [rounded(vector) for vector in vectors]}


if __name__ == "__main__":
    with torch.no_grad():
        models = {name: describe(name) for name in EMBEDDERS + CLASSIFIERS}
    reference = {"awkward": AWKWARD, "texts": TEXTS, "pairs": PAIRS, "models": models}
    Path(sys.argv[1]).write_text(json.dumps(reference, separators=(",", ":")) + "\n")
