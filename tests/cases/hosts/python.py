"""Plays cases on the Python package: JSON in, JSON out. See `run.mjs`."""

import dataclasses
import json
import re
import sys

from toolweir import MemoryStore, ToolweirError, Weir

MASK_KEY = "7" * 64


class Failing(MemoryStore):
    def get(self, *_):
        raise RuntimeError("out of order")

    put = get


def snake_case(fields):
    return {re.sub("[A-Z]", lambda it: f"_{it[0].lower()}", name): value for name, value in (fields or {}).items()}


def resolved(value, outputs):
    if isinstance(value, list):
        return [resolved(item, outputs) for item in value]
    if not isinstance(value, dict):
        return value
    if "$output" not in value:
        return {key: resolved(member, outputs) for key, member in value.items()}
    found = outputs
    for key in value["$output"].split("/")[1:]:
        found = found[int(key) if isinstance(found, list) else key]
    return found


OPERATIONS = {
    "compress": lambda weir, step: weir.compress(step["text"], **snake_case(step.get("options"))),
    "get": lambda weir, step: weir.get(step["alias"], **snake_case(step.get("options"))),
    "put": lambda weir, step: weir.put(step["text"]),
    "expand": lambda weir, step: weir.expand(step["text"]),
    "estimateTokens": lambda weir, step: weir.estimate_tokens(step["text"]),
    "redactText": lambda weir, step: weir.redact(step["text"]),
    "redactValue": lambda weir, step: weir.redact_value(step["value"]),
    "hook": lambda weir, step: weir.hook(step["event"]),
}


def attempt(work):
    try:
        return work()
    except ToolweirError as error:
        return {"refused": error.code, "message": str(error)}


def play(case):
    """A step that the package does not offer gives `{"skipped": true}`."""
    weir = Weir(
        **snake_case(case.get("config")), store=Failing() if case.get("storeFails") else None, mask_key=MASK_KEY
    )
    outputs = []
    for step in case["steps"]:
        perform = OPERATIONS.get(step["op"])
        output = attempt(lambda p=perform, s=step: p(weir, resolved(s, outputs))) if perform else {"skipped": True}
        outputs.append(dataclasses.asdict(output) if dataclasses.is_dataclass(output) else output)
    return outputs


played = [attempt(lambda case=case: play(case)) for case in json.load(sys.stdin)]
json.dump([outputs if isinstance(outputs, list) else [outputs] for outputs in played], sys.stdout)
