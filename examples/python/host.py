#!/usr/bin/env python3
"""Prints what a model should read for each FILE, or fetches an original by its alias."""

import argparse
import os
import sys
from pathlib import Path

from wasmtime import WasmtimeError

from file_store import FileStore
from sandbox import Refused, Sandbox

COMPONENT = Path(__file__).resolve().parent.parent.parent / "dist/component.wasm"

# The component refuses more, so one byte past this is all that has to be read of a larger file.
MAX_INPUT_BYTES = 32 << 20


def natural(text: str) -> int:
    """A positive integer of at most 15 digits."""
    if not 0 < int(text) < 10**15:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    home = Path(os.environ.get("TOOLWEIR_HOME") or Path.home() / ".local/state/toolweir")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", metavar="FILE", type=Path, nargs="*")
    parser.add_argument("--get", metavar="ALIAS", type=natural, help="print this original")
    parser.add_argument("--lines", metavar="A-B", help="with --get: only these lines")
    parser.add_argument("--grep", metavar="TEXT", help="with --get: only the lines that hold this")
    parser.add_argument("--store", metavar="DIR", type=Path, default=home / "store")
    parser.add_argument("--component", metavar="WASM", type=Path, default=COMPONENT)
    parser.add_argument("--memory-mib", metavar="N", type=natural, default=1024)
    parser.add_argument("--deadline-ms", metavar="N", type=natural, default=30_000)
    arguments = parser.parse_args()
    if bool(arguments.files) == bool(arguments.get):
        parser.error("expected either files or --get")
    if not arguments.component.is_file():
        parser.error(f"there is no {arguments.component}: `npm install` builds it")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    originals = FileStore(arguments.store)
    sandbox = Sandbox(arguments.component, originals, arguments.memory_mib << 20, arguments.deadline_ms / 1000)
    for path in arguments.files:
        with path.open("rb") as file:
            text = file.read(MAX_INPUT_BYTES + 1).decode(errors="replace")
        sys.stdout.buffer.write(sandbox.compress(text).encode())
    if arguments.get:
        original = sandbox.get(arguments.get, arguments.lines, arguments.grep)
        if original is None:
            sys.exit(f"host.py: the alias {arguments.get} is unknown or has expired")
        sys.stdout.buffer.write(original.encode())


if __name__ == "__main__":
    try:
        main()
    except (OSError, Refused, WasmtimeError) as error:
        sys.exit(f"host.py: {error}")
