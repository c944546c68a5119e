"""One instance of the component in wasmtime; see `src/bindings/embedded/embedded.wit`."""

import functools
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files

import wasmtime
from wasmtime.component import Component, Linker

from ._types import ToolweirError

# wasmtime keeps its host functions in one table, which has no lock.
_linking = threading.Lock()


@functools.cache
def _compiled() -> tuple[wasmtime.Engine, Component]:
    config = wasmtime.Config()
    # Compiling takes seconds, but a cache that cannot be written is no reason to stop.
    with suppress(wasmtime.WasmtimeError):
        config.cache = True
    engine = wasmtime.Engine(config)
    return engine, Component(engine, files(__package__).joinpath("core.wasm").read_bytes())


def well_formed(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, as JavaScript's encoder has it. Two halves of a pair are joined."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


class Instance:
    """For one thread at a time. After a failure it cannot be used again."""

    def __init__(self) -> None:
        # The linker's function must not refer to this object, or wasmtime's table would keep it for good.
        self._asked: list[Callable[[str], str]] = []
        asked = self._asked
        with _linking:
            engine, component = _compiled()
            linker = Linker(engine)
            with linker.root() as root:
                root.add_func("ask", lambda _, question: well_formed(asked[0](question)))
            self._store = wasmtime.Store(engine)
            function = linker.instantiate(self._store, component).get_func(self._store, "call")
        assert function is not None
        self._function = function

    def call(self, request: str, answer: Callable[[str], str]) -> str:
        """`answer` takes the core's questions meanwhile, and must not raise."""
        self._asked.append(answer)
        try:
            return str(self._function(self._store, request))
        except (wasmtime.WasmtimeError, wasmtime.Trap):
            # Its message has a backtrace, and nothing that a caller could use.
            raise ToolweirError("core_failed", "toolweir's core failed") from None
        finally:
            self._asked.clear()
