"""Takes records to a sink, and makes those of wrapped functions."""

import asyncio
import functools
import inspect
import itertools
import json
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar, cast

from ._core import Core
from ._types import EventPlace, Sink

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

OPEN_CALLS = 16_384
"""Far more wrapped calls than run at once."""

SAMPLE_NODES = 256
SAMPLE_CHARS = 8192
"""More of a value than an event's summary looks at."""


class Emitter:
    """Calls outside any session are numbered here, since each instance would count its own from 1."""

    def __init__(self, sink: Sink | None) -> None:
        self._sink = sink
        self._events = itertools.count(1)
        self._invocations = itertools.count(1)
        self._open: dict[str, int] = {}
        self._lock = threading.RLock()

    def emit(self, lines: str) -> None:
        with self._lock:
            for record in map(json.loads, filter(None, lines.split("\n"))):
                if self._sink and (event := record.get("event")):
                    self._number(event, "scope" in record)
                    with suppress(Exception):
                        self._sink(event, EventPlace(record.get("session"), record.get("scope"), record.get("call_id")))

    def _number(self, event: dict[str, Any], is_in_session: bool) -> None:
        number = self._open.pop(event["invocation_id"], None)
        if is_in_session and number is None:
            return
        event.update(invocation_sequence=number or next(self._invocations), event_sequence=next(self._events))
        if event["phase"] == "start" and len(self._open) < OPEN_CALLS:
            self._open[event["invocation_id"]] = event["invocation_sequence"]


class Frame:
    """A wrapped call. If it compresses one text, that is its own result, and no call of its own."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.id = str(uuid.uuid4())
        self.result: object = None
        self._held: str | None = ""
        self._lock = threading.Lock()

    def hold(self, records: str) -> None:
        with self._lock:
            if self._held == "":
                self._held = records
                return
        self.core.call("record", self.take() + records)

    def take(self) -> str:
        with self._lock:
            held, self._held = self._held, None
        return held or ""


running: ContextVar[Frame | None] = ContextVar("toolweir_call", default=None)


def _sample(value: object, nodes: Iterator[int]) -> object:
    """A bounded copy that JSON can hold. A key stays with its value, so that the core can tell a credential."""
    next(nodes, None)
    if isinstance(value, dict):
        return {str(key): _sample(member, nodes) for (key, member), _ in zip(value.items(), nodes, strict=False)}
    if isinstance(value, list | tuple):
        return [_sample(item, nodes) for item, _ in zip(value, nodes, strict=False)]
    if (
        value is None
        or (isinstance(value, int) and abs(value) < 2**53)
        or (isinstance(value, float) and abs(value) < 1e300)
    ):
        return value
    return str(value)[:SAMPLE_CHARS]


def sample(value: object) -> object:
    return _sample(value, iter(range(SAMPLE_NODES)))


@contextmanager
def _recorded(core: Core, operation: str, arguments: Callable[[], dict[str, Any]]) -> Iterator[Frame]:
    """Observation never controls: nothing here raises but the call itself."""
    frame, parent, began = Frame(core), running.get(), time.time_ns() // 1_000_000
    call = {"id": frame.id, "parent": parent and parent.id, "operation": {"operation": operation}}
    with suppress(Exception):
        core.call("start", "", **call, opening={"args": sample(arguments()) or None})
    token = running.set(frame)
    outcome, error = "succeeded", None
    try:
        yield frame
    except BaseException as raised:
        outcome = "cancelled" if isinstance(raised, asyncio.CancelledError | KeyboardInterrupt) else "failed"
        error = raised
        raise
    finally:
        running.reset(token)
        ending: dict[str, object] = {"outcome": outcome, "startedAtMs": began}
        with suppress(Exception):
            ending.update(result=sample(frame.result), error=error and sample(f"{type(error).__name__}: {error}"))
        with suppress(Exception):
            core.call("end", frame.take(), **call, ending=ending)


def wrapped(core: Core, operation: str, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    def named(args: tuple[object, ...], kwargs: dict[str, object]) -> Callable[[], dict[str, Any]]:
        # A parameter's name may be all that shows its value to be a credential.
        return lambda: inspect.signature(function).bind(*args, **kwargs).arguments

    @functools.wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with _recorded(core, operation, named(args, kwargs)) as frame:
            frame.result = result = function(*args, **kwargs)
            return result

    @functools.wraps(function)
    async def call_async(*args: Arguments.args, **kwargs: Arguments.kwargs) -> object:
        with _recorded(core, operation, named(args, kwargs)) as frame:
            frame.result = await cast(Any, function(*args, **kwargs))
            return frame.result

    return cast("Callable[Arguments, Result]", call_async) if inspect.iscoroutinefunction(function) else call
