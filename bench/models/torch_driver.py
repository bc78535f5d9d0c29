"""Runs an entailment model in PyTorch on one core.

Usage: torch_driver.py MODEL ROUNDS PREMISE HYPOTHESIS. It prints the tokens, and the CPU seconds of a round.
"""

import sys
import time

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification


def main(name: str, rounds: str, premise: str, hypothesis: str) -> None:
    torch.set_num_threads(1)
    model = AutoModelForSequenceClassification.from_pretrained(name).float()
    tokenizer = Tokenizer.from_pretrained(name)
    tokenizer.no_padding()

    def run() -> int:
        ids = tokenizer.encode(premise, hypothesis).ids
        with torch.inference_mode():
            model(input_ids=torch.tensor([ids]))
        return len(ids)

    tokens, began = run(), time.process_time()
    for _ in range(int(rounds)):
        run()
    print(tokens, (time.process_time() - began) / int(rounds))


main(*sys.argv[1:])
