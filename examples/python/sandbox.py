"""Runs toolweir's component within a memory limit and a deadline."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import cast

from wasmtime import Config, Engine, Store, WasmtimeError
from wasmtime.component import Component, Linker, Record, Variant

from file_store import FileStore

INTERFACE = "toolweir:core/{}@0.1.0"


class Refused(Exception):
    """The component's `error`: the call was wrong, and the instance is sound."""

    def __init__(self, error: SimpleNamespace) -> None:
        super().__init__(error.message)
        self.code: str = error.code


class Sandbox:
    """One instance at a time, with a weir of default settings. Not for several threads."""

    def __init__(self, component: Path, originals: FileStore, memory_bytes: int, deadline_seconds: float) -> None:
        config = Config()
        config.epoch_interruption = True
        # Compiling takes far longer than anything else, but a cache that cannot be written is no reason to stop.
        with suppress(WasmtimeError):
            config.cache = True
        self.engine = Engine(config)
        self.component = Component.from_file(self.engine, component)
        self.linker = link(self.engine, originals)
        self.memory_bytes = memory_bytes
        self.deadline_seconds = deadline_seconds
        self.start()

    def start(self) -> None:
        """Makes a new instance. One that has trapped cannot be used again."""
        self.store = Store(self.engine)
        self.store.set_limits(memory_size=self.memory_bytes)
        self.store.set_epoch_deadline(1)
        self.instance = self.linker.instantiate(self.store, self.component)
        self.weir = self.call("settings", "[constructor]weir")

    def compress(self, text: str) -> str:
        """What a model should read for `text`. After a trap that is a notice, since the text was never checked."""
        try:
            answer = cast(Variant, self.call("compression", "compress", self.weir, text, None))
        except WasmtimeError:
            self.start()
            answer = Variant("ok", self.call("compression", "withheld"))
        payload = cast(SimpleNamespace, answer.payload)
        if answer.tag == "err":
            raise Refused(payload)
        return str(payload.compressed)

    def get(self, alias: int, lines: str | None = None, grep: str | None = None) -> str | None:
        """An original, or part of it."""
        options = record(lines=lines, grep=grep, page_bytes=None, offset=None)
        try:
            answer = self.call("compression", "get", self.weir, alias, options)
        except WasmtimeError:
            self.start()
            raise
        # wasmtime tags a result only where Python's types could not tell its two sides apart.
        if answer is None or isinstance(answer, str):
            return answer
        raise Refused(cast(SimpleNamespace, answer))

    def call(self, interface: str, name: str, *arguments: object) -> object:
        """Calls any export by its names in the WIT."""
        within = self.component.get_export_index(INTERFACE.format(interface))
        index = self.component.get_export_index(name, within)
        function = self.instance.get_func(self.store, index) if index else None
        if function is None:
            raise LookupError(f"the component has no {name} in {INTERFACE.format(interface)}")
        self.store.set_epoch_deadline(1)
        timer = threading.Timer(self.deadline_seconds, self.engine.increment_epoch)
        timer.start()
        try:
            return function(self.store, *arguments)
        finally:
            timer.cancel()
            timer.join()


def record(**fields: object) -> Record:
    """A WIT record. Every field has to be given, and its name has hyphens."""
    made = Record()
    vars(made).update({name.replace("_", "-"): value for name, value in fields.items()})
    return made


def link(engine: Engine, originals: FileStore) -> Linker:
    """Provides the component's three imports."""
    linker = Linker(engine)
    with linker.root() as root:
        with root.add_instance(INTERFACE.format("store")) as store:
            store.add_func("get", lambda _, alias: attempt(lambda: originals.get(alias)))
            store.add_func("put", lambda _, alias, text: attempt(lambda: originals.put(alias, text)))
            # This result is untagged: None, or the reason.
            store.add_func("delete", lambda _, alias: attempt(lambda: originals.delete(alias)).payload)
        with root.add_instance(INTERFACE.format("clock")) as clock:
            clock.add_func("now-ms", lambda _: time.time_ns() // 1_000_000)
        with root.add_instance(INTERFACE.format("random")) as random:
            random.add_func("next-u64", lambda _: secrets.randbits(64))
    return linker


def attempt(work: Callable[[], object]) -> Variant:
    """A store's failure is an answer. An exception would trap the instance."""
    try:
        return Variant("ok", work())
    except OSError as error:
        return Variant("err", str(error))
