"""Runs all-MiniLM-L6-v2 in ONNX Runtime on one core.

Usage: onnx_driver.py FILE ROUNDS TEXT [SECOND]. It prints the tokens, and the CPU seconds of a round.
"""

import sys
import time

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"


def main(file: str, rounds: str, *texts: str) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, file), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()

    def run() -> int:
        encoding = tokenizer.encode(*texts)
        inputs = {
            "input_ids": numpy.array([encoding.ids]),
            "attention_mask": numpy.array([encoding.attention_mask]),
            "token_type_ids": numpy.array([encoding.type_ids]),
        }
        session.run(None, inputs)
        return len(encoding.ids)

    tokens, began = run(), time.process_time()
    for _ in range(int(rounds)):
        run()
    print(tokens, (time.process_time() - began) / int(rounds))


main(*sys.argv[1:])
