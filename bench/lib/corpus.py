"""Takes a JSON list of texts and a number of rounds, and prints the milliseconds of each text in each round."""

import json
import sys
import time

import toolweir

weir, texts = toolweir.Weir(), json.load(sys.stdin)
times: list[list[float]] = [[] for _ in texts]
for round_number in range(int(sys.argv[1])):
    for taken, text in zip(times, texts, strict=True):
        began = time.perf_counter()
        weir.compress(text + " " * round_number, min_tokens=0)
        taken.append(1000 * (time.perf_counter() - began))
print(json.dumps(times))
