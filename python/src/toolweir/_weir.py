"""The package's calls."""

import json
import os
import sys
import uuid
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from ._core import Core, Services, camel_case, passing_key, to_json
from ._events import Arguments, Emitter, Result, running, wrapped
from ._instance import well_formed
from ._session import Session
from ._states import States
from ._store import MemoryStore, Store
from ._types import CompressResult, Exempt, Filter, Finding, Gate, Limits, Page, Redaction, Rule, Sink, ToolweirError

Agent = Literal["claude", "opencode", "pi", "gemini", "copilot", "codex"]

MIN_KEY_CHARS = 16
"""A shorter key could be guessed from a tag."""

END_CHARS = 64 << 10
"""How much of each end of an oversized text is masked; see `END_BYTES` in `src/limits.rs`."""


def _place(home: bool | str | os.PathLike[str]) -> dict[str, object]:
    """Where this process finds itself, for the core to find the home and its settings as the command line does."""
    variables, directory = dict(os.environ), None
    if not isinstance(home, bool):
        variables["TOOLWEIR_HOME"] = os.path.expanduser(home)
    if variables.get("TOOLWEIR_HOME"):
        variables["TOOLWEIR_HOME"] = os.path.abspath(variables["TOOLWEIR_HOME"])
    with suppress(FileNotFoundError):
        directory = os.getcwd()
    user_folder = os.path.expanduser("~")
    return {
        "platform": sys.platform,
        "variables": [*variables.items()],
        "userFolder": user_folder,
        "directory": directory,
    }


def _result(fields: dict[str, Any]) -> CompressResult:
    fields.update(gate=Gate(**fields["gate"]), redactions=[Finding(**finding) for finding in fields["redactions"]])
    return CompressResult(**fields)


class Weir:
    """Masks and shrinks tool results. Any number of threads can share one.

    Args:
        home: `True` shares the command line's home: its settings, originals, sessions, journal and mask key. A path
            names another. By default nothing is written to disk.
        store: Without a home, where originals go. By default in memory; `False` means none, so lossless steps only.
        sessions: Without a home, where sessions' state goes. By default in memory.
        mask_key: Without a home, the key behind masks' tags: a long random string, to be kept as a secret.
        sink: Takes the events of `compress`, `hook` and wrapped functions.
        read_files: Lets a call in a session see the files behind its result, and the project's `.env` files. By
            default it does with a home.
        env: An environment, such as `os.environ`, whose credential-named variables join `secrets`.

    The others are the settings of the same names. With a home, a list is added to that home's.
    """

    def __init__(
        self,
        *,
        home: bool | str | os.PathLike[str] = False,
        store: Store | Literal[False] | None = None,
        sessions: MutableMapping[str, str] | None = None,
        mask_key: str | None = None,
        sink: Sink | None = None,
        read_files: bool | None = None,
        env: Mapping[str, str] | None = None,
        secrets: Sequence[str] | None = None,
        rules: Sequence[Rule] | None = None,
        allow: Sequence[str] | None = None,
        allow_paths: Sequence[str] | None = None,
        exempt: Exempt | None = None,
        filters: Sequence[Filter] | None = None,
        namespace: str | None = None,
        fetch_hint: str | None = None,
        redaction: bool | None = None,
        compression: bool | None = None,
        repeats: bool | None = None,
        limits: Limits | None = None,
    ) -> None:
        if home and any(given is not None for given in (store, sessions, mask_key)):
            raise ToolweirError("invalid_option", "home: it has a store, sessions and a mask key of its own")
        if mask_key is not None and len(mask_key) < MIN_KEY_CHARS:
            raise ToolweirError("invalid_option", f"mask_key: expected at least {MIN_KEY_CHARS} random characters")
        config: dict[str, object] = {
            "secrets": secrets,
            "rules": rules,
            "allow": allow,
            "allow_paths": allow_paths,
            "exempt": exempt,
            "filters": None if filters is None else [camel_case(each) for each in filters],
            "namespace": namespace,
            "fetch_hint": fetch_hint,
            "redaction": redaction,
            "compression": compression,
            "repeats": repeats,
            "limits": limits and camel_case(limits),
        }
        opening = {
            "config": camel_case(config),
            "home": _place(home) if home else None,
            "env": [*(env or {}).items()],
            "listens": sink is not None,
            "readsFiles": bool(home) if read_files is None else read_files,
        }
        originals = MemoryStore() if store is None else None if store is False else store
        self._core = Core(opening, Services(originals, States(sessions), mask_key, Emitter(sink).emit, passing_key()))

    def compress(
        self,
        text: str,
        *,
        command: str | None = None,
        exit_code: int | None = None,
        max_tokens: int | None = None,
        session: str | None = None,
        tool_name: str | None = None,
        path: str | os.PathLike[str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
        call_id: str | None = None,
        content_type: str | None = None,
        content_class: Literal["prose", "code_structured"] | None = None,
        intent: str | None = None,
        max_chars: int | None = None,
        min_tokens: int | None = None,
        lossless: bool | None = None,
        repeats: bool | None = None,
        started_at_ms: int | None = None,
    ) -> CompressResult:
        """Masks and shrinks a tool's result. Hints may be missing: formats are recognised by their content."""
        options = {
            "command": command,
            "exitCode": exit_code,
            "maxTokens": max_tokens,
            "session": session,
            "toolName": tool_name,
            "path": path,
            "cwd": cwd,
            "callId": call_id,
            "contentType": content_type,
            "contentClass": content_class,
            "intent": intent,
            "maxChars": max_chars,
            "minTokens": min_tokens,
            "lossless": lossless,
            "repeats": repeats,
        }
        text, frame = self._core.checked(text), running.get()
        frame = frame if frame and frame.core is self._core else None
        try:
            (fields, records), compressed = self._core.call(
                "compress", text, options=camel_case(options), startedAt=started_at_ms, inner=frame is not None
            )
        except ToolweirError as error:
            return self._withheld(error)
        if frame and records:
            frame.hold(records)
        return _result({**fields, "compressed": text if fields["action"] == "skipped" else compressed})

    def _withheld(self, error: ToolweirError) -> CompressResult:
        """What stands for a text that made the core fail, so that nothing unchecked reaches the model."""
        if error.code != "core_failed":
            raise error
        return _result(self._core.call("withheld")[0])

    def get(
        self,
        alias: int | str,
        *,
        lines: str | int | None = None,
        grep: str | None = None,
        page_bytes: int | None = None,
        offset: int | None = None,
    ) -> str | None:
        """An original, or part of it. One that is unknown, expired or damaged is `None`."""
        part = {
            "lines": None if lines is None else str(lines),
            "grep": grep,
            "page_bytes": page_bytes,
            "offset": offset,
        }
        is_there, text = self._core.call("get", well_formed(str(alias)), options=camel_case(part))
        return text if is_there else None

    def put(self, text: str) -> int:
        """Masks a text, stores it, and gives its alias."""
        return int(self._core.call("put", self._core.checked(text))[0])

    def redact(self, text: str, *, session: str | None = None) -> Redaction:
        """Masks the credentials in `text`, and changes nothing else."""
        try:
            findings, masked = self._core.call("redact", self._core.checked(text), session=session)
        except ToolweirError as error:
            return Redaction(self._withheld(error).compressed, [])
        return Redaction(masked, [Finding(**finding) for finding in findings])

    def redact_value(self, value: object, *, session: str | None = None) -> Any:
        """A masked copy of JSON-like data. All that stands under a credential's key goes too."""
        return json.loads(self._core.call("redact", self._core.checked(to_json(value)), session=session, json=True)[1])

    def excerpt(self, text: str) -> str:
        """What to show a model of a text that is past the input limit: its masked head and tail, and a notice."""
        return self._core.call("excerpt", well_formed(text[-END_CHARS:]), head=text[:END_CHARS], size=len(text))[1]

    def expand(self, compressed: str) -> str:
        """The original JSON or NDJSON, minified, from its lossless form alone."""
        return self._core.call("expand", self._core.checked(compressed))[1]

    def estimate_tokens(self, text: str) -> int:
        return int(self._core.call("tokens", self._core.checked(text))[0])

    def hook(
        self, event: str | bytes | Mapping[str, object], *, agent: Agent = "claude", context: bool | None = None
    ) -> str | None:
        """The reply to an agent's hook event as JSON text, or `None` for "no change". No event makes it raise."""
        if isinstance(event, bytes):
            event = event.decode(errors="replace")
        text = well_formed(event) if isinstance(event, str) else to_json(event)
        try:
            return self._core.call("hook", text, agent=agent, context=context)[1] or None
        except ToolweirError as error:
            if error.code != "core_failed":
                raise
            return self._core.call("withhold", text, agent=agent)[1] or None

    def get_tool(self) -> dict[str, Any]:
        """The tool with which a model fetches an original: its `name`, `description` and `inputSchema`."""
        notice, definition = self._core.call("tool")
        tool = json.loads(definition)
        return {
            "name": tool["name"],
            "description": f"{tool['description']} {notice}",
            "inputSchema": tool["inputSchema"],
        }

    def fetch(self, arguments: Mapping[str, object], *, session: str | None = None) -> Page:
        """Answers a model's call of that tool, a page at a time. A home's journal counts it against the savings."""
        is_error, text = self._core.call("page", to_json(arguments), session=session)
        return Page(text, is_error)

    def session(self, session_id: str | None = None) -> Session:
        """The conversation that calls with this `session` are in, or a new one."""
        return Session(self._core, session_id or str(uuid.uuid4()))

    def resume(self, saved: str) -> Session:
        """Goes on from what `Session.save` gave."""
        return Session(self._core, self._core.call("resume", self._core.checked(saved, "saved"))[1])

    def wrap(self, operation: str) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
        """A decorator that records a function's calls as the tool `operation`. Its results and errors stay as they are."""
        if not isinstance(operation, str) or not operation.strip():
            raise ToolweirError("invalid_option", 'operation: expected a name, as in @weir.wrap("search")')
        return lambda function: wrapped(self._core, operation, function)
