"""Step 2: fine-tune RoBERTa on the partial labels, then have it label all the text.

Writes taught-SEED.npz: for each training token, its label probabilities in 255ths.
The teacher settles what the sets leave open, such as the products in a set that
marks none. It is far too slow for the service, which gets a student instead.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import labels
import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from service import read_lines

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
EPOCHS = 3
BATCH_PIECES = 3000
# The small, fully labelled sets are seen more often.
REPEATS = {"crossner": 4, "uner-ewt": 2, "docred": 2}
LOWER_CASED = 0.03
IMPOSSIBLE = -1e4


class Teacher:
    """RoBERTa, read at the first piece of each of our tokens."""

    def __init__(self, base: str) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        self.model = transformers.AutoModelForTokenClassification.from_pretrained(
            base, num_labels=labels.COUNT
        ).to(DEVICE)
        self.pieces: dict[str, list[int]] = {}

    def encode(self, tokens: Sequence[str]) -> tuple[list[int], list[int]]:
        ids, firsts = [self.tokenizer.cls_token_id], []
        most = max(1, min(8, 510 // len(tokens)))  # RoBERTa reads 512 pieces at most
        for token in tokens:
            if token not in self.pieces:
                self.pieces[token] = self.tokenizer.encode(
                    token, add_special_tokens=False
                )
            firsts.append(len(ids))
            ids += self.pieces[token][:most]
        return [*ids, self.tokenizer.sep_token_id], firsts

    def scores(self, batch: Sequence[tuple[list[int], list[int]]]) -> torch.Tensor:
        """Return the log probabilities of all the batch's tokens, end to end."""
        width, pad = max(len(ids) for ids, _ in batch), self.tokenizer.pad_token_id
        padded = torch.tensor(
            [ids + [pad] * (width - len(ids)) for ids, _ in batch], device=DEVICE
        )
        firsts = [
            row * width + i for row, (_, starts) in enumerate(batch) for i in starts
        ]
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            logits = self.model(input_ids=padded, attention_mask=padded != pad).logits
        return logits.flatten(0, 1)[firsts].float().log_softmax(1)

    def predict(self, sentences: Sequence[Any]) -> list[NDArray[Any]]:
        self.model.eval()
        encoded = [self.encode(sentence["tokens"]) for sentence in sentences]
        found: dict[int, NDArray[Any]] = {}
        for batch in batches(encoded, 10 * BATCH_PIECES):
            with torch.no_grad():
                scores = self.scores([encoded[i] for i in batch]).cpu().numpy()
            ends = np.cumsum([len(encoded[i][1]) for i in batch])
            found.update(zip(batch, np.split(scores, ends[:-1]), strict=True))
        return [found[i] for i in range(len(sentences))]


def batches(
    encoded: Sequence[tuple[list[int], list[int]]], size: int
) -> Iterator[list[int]]:
    """Group sentences of like length, so that little is padding."""
    batch: list[int] = []
    for i in sorted(
        range(len(encoded)), key=lambda i: len(encoded[i][0]) + 6 * random.random()
    ):
        batch.append(i)
        if len(batch) * len(encoded[i][0]) >= size:
            yield batch
            batch = []
    if batch:
        yield batch


def penalties(allowed: Sequence[int]) -> NDArray[np.float32]:
    """Turn each token's set of allowed labels into a row to add to its scores."""
    bits = np.array(allowed)[:, None] >> np.arange(labels.COUNT) & 1
    return np.asarray((1 - bits) * IMPOSSIBLE, np.float32)


def train(teacher: Teacher, sentences: Sequence[Any], dev: Sequence[Any]) -> None:
    pool = [
        s for s in sentences if "allowed" in s for _ in range(REPEATS.get(s["set"], 1))
    ]
    optimiser = torch.optim.AdamW(
        teacher.model.parameters(), weight_decay=0.05, fused=True
    )
    for epoch in range(EPOCHS):
        teacher.model.train()
        cases = [str.lower if random.random() < LOWER_CASED else str for _ in pool]
        encoded = [
            teacher.encode(list(map(c, s["tokens"]))) for c, s in zip(cases, pool)
        ]
        plan = list(batches(encoded, BATCH_PIECES))
        random.shuffle(plan)
        for step, batch in enumerate(plan):
            done = (epoch + step / len(plan)) / EPOCHS
            optimiser.param_groups[0]["lr"] = 6e-5 * min(done / 0.06, 1 - done)
            barred = torch.from_numpy(
                penalties([a for i in batch for a in pool[i]["allowed"]])
            )
            scores = teacher.scores([encoded[i] for i in batch]) + barred.to(DEVICE)
            (-scores.logsumexp(1).mean()).backward()
            torch.nn.utils.clip_grad_norm_(teacher.model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        print(
            f"epoch {epoch + 1}: {labels.progress(dev, teacher.predict(dev))}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("seed", type=int)
    parser.add_argument("--base", default="FacebookAI/roberta-base")
    args = parser.parse_args()
    transformers.set_seed(args.seed)
    torch.backends.cuda.enable_cudnn_sdp(
        False
    )  # it would plan anew for every batch shape
    sentences = read_lines(args.work / "train.jsonl.xz")
    teacher = Teacher(args.base)
    train(teacher, sentences, read_lines(args.work / "dev.jsonl.xz"))

    scores = np.concatenate(teacher.predict(sentences))
    allowed = [
        a
        for s in sentences
        for a in s.get("allowed", [labels.ANYTHING] * len(s["tokens"]))
    ]
    shares = torch.from_numpy(scores + penalties(allowed)).softmax(1) * 255
    np.savez_compressed(
        args.work / f"taught-{args.seed}.npz", shares=shares.round().byte().numpy()
    )


if __name__ == "__main__":
    main()
