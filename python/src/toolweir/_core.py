"""Runs requests on a pool of instances, and answers what they ask."""

import errno
import json
import re
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _files
from ._instance import Instance, well_formed
from ._states import States
from ._store import Store
from ._types import ToolweirError

KEPT_INSTANCE_CHARS = 4 << 20
"""WebAssembly never gives memory back, so an instance that has had a longer text is let go."""


@dataclass(frozen=True)
class Services:
    """What all of one weir's instances share."""

    store: Store | None
    states: States
    mask_key: str | None
    record: Callable[[str], None]
    passing_key: str


def camel_case(fields: Mapping[str, object]) -> dict[str, object]:
    """Options as the core names them, without those that are `None`."""
    return {_camel(name): value for name, value in fields.items() if value is not None}


def _camel(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name) if "_" in name else name


def to_json(value: object) -> str:
    """What has no JSON form, such as a path or a date, goes as its text."""
    return well_formed(json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=str))


def passing_key() -> str:
    return secrets.token_hex(32)


class _Errand:
    """Answers the questions of one request. Its records wait until it is over, so that a sink may call the weir."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self.records = ""
        self.taken: str | None = None
        self.interruption: BaseException | None = None

    def answer(self, question: str) -> str:
        try:
            head, _, text = question.partition("\n")
            name, *arguments = json.loads(head)
            answer = self._serve(name, arguments, text)
            return "N" if answer is None else f"T{answer}"
        except OSError as error:
            return f"E{errno.errorcode.get(error.errno or 0, 'EIO')}: {error}"
        except Exception as error:  # noqa: BLE001
            return f"E{error}"
        except BaseException as error:  # noqa: BLE001
            # It must not unwind through the core, which would leave the session's file taken.
            self.interruption = error
            return "Einterrupted"

    def _serve(self, name: str, arguments: list[Any], text: str) -> str | None:
        store, states = self.services.store, self.services.states
        match name:
            case "put":
                return None if store is None else str(store.put(arguments[0], text))
            case "get":
                return None if store is None else store.get(arguments[0])
            case "delete" if store is not None:
                store.delete(arguments[0])
            case "take_state":
                states.wait_for(arguments[0])
                self.taken = arguments[0]
                return states.load(arguments[0])
            case "return_state":
                try:
                    if arguments[1]:
                        states.save(arguments[0], text)
                finally:
                    self.free()
            case "mask_key":
                return self.services.mask_key
            case "passing_key":
                return self.services.passing_key
            case "record":
                self.records += text
            case "write":
                return _files.CALLS[name](*arguments, text)
            case _:
                return _files.CALLS[name](*arguments)
        return None

    def free(self) -> None:
        if self.taken is not None:
            self.services.states.free(self.taken)
            self.taken = None


class Core:
    """One weir in the core. Each thread that calls at the same time has an instance of its own."""

    def __init__(self, opening: Mapping[str, object], services: Services) -> None:
        self._opening = to_json(opening)
        self._services = services
        instance = Instance()
        limits, _ = self._run(instance, self._opening, "")
        self.max_input_bytes: int = limits["maxInputBytes"]
        self._idle = [instance]

    def checked(self, text: str, name: str = "text") -> str:
        """Refuses what is no text, or too much of it, before anything is copied."""
        if not isinstance(text, str):
            raise ToolweirError("invalid_option", f"{name}: expected a string")
        if len(text) > self.max_input_bytes:
            raise ToolweirError("too_large", f"the input is larger than the limit of {self.max_input_bytes} bytes")
        return well_formed(text)

    def call(self, op: str, text: str = "", **fields: object) -> tuple[Any, str]:
        """The value that the operation gives, and the text beside that. `text` has to be well formed."""
        head = to_json({"op": op, "now": time.time_ns() // 1_000_000, **fields})
        try:
            instance = self._idle.pop()
        except IndexError:
            instance = Instance()
            self._run(instance, self._opening, "")
        is_sound = False
        try:
            reply = self._run(instance, head, text)
            is_sound = True
            return reply
        except ToolweirError as error:
            is_sound = error.code != "core_failed"
            raise
        finally:
            if is_sound and len(text) <= KEPT_INSTANCE_CHARS:
                self._idle.append(instance)

    def _run(self, instance: Instance, head: str, text: str) -> tuple[Any, str]:
        errand = _Errand(self._services)
        try:
            line, _, text = instance.call(f"{head}\n{text}", errand.answer).partition("\n")
        finally:
            errand.free()
        if errand.interruption:
            raise errand.interruption
        if errand.records:
            self._services.record(errand.records)
        reply = json.loads(line)
        if "code" in reply:
            raise ToolweirError(reply["code"], reply["message"])
        return reply["value"], text
