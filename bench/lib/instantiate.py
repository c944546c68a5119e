"""Prints the least microseconds that a new instance of the compiled component took.

PyPI's wasmtime is used because it is an optimised build, which the Rust example's is not.
usage: instantiate.py COMPONENT ROUNDS
"""

import sys
import timeit
from pathlib import Path

from wasmtime import Config, Engine, Store
from wasmtime.component import Component, Linker

config = Config()
config.cache = True
engine = Engine(config)
component = Component.from_file(engine, Path(sys.argv[1]))
linker = Linker(engine)
linker.define_unknown_imports_as_traps(component)
times = timeit.repeat(lambda: linker.instantiate(Store(engine), component), number=1, repeat=int(sys.argv[2]))
print(min(times) * 1e6)
