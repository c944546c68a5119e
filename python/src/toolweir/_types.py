"""What the package takes and gives. The manual's pages for JavaScript describe the same fields in camelCase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict


class ToolweirError(Exception):
    """A refused call. `code` is the same in every host and release, such as `too_large` or `invalid_option`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Finding:
    """One masked credential. It never holds the secret."""

    rule: str
    line: int


@dataclass(frozen=True)
class Gate:
    """Why a text was routed as it was."""

    klass: str
    signal: str


@dataclass(frozen=True)
class CompressResult:
    """The text for the model, in `compressed`, and how it came about. Tokens are estimates."""

    compressed: str
    action: Literal["compressed", "skipped"]
    skip_reason: str | None
    detected: str
    strategy: str
    gate: Gate
    lossless: bool
    alias: int | None
    original_tokens: int
    compressed_tokens: int
    reduction: float
    redactions: list[Finding]


@dataclass(frozen=True)
class Redaction:
    text: str
    findings: list[Finding]


@dataclass(frozen=True)
class Page:
    """What the get tool answers: part of an original, or what is wrong with the model's request."""

    text: str
    is_error: bool


@dataclass(frozen=True)
class EventPlace:
    """Where an event stands: its session, its scope there as `tN/iM/fK`, and the model's own id for the call."""

    session: str | None = None
    scope: str | None = None
    call_id: str | None = None


Event = dict[str, Any]
"""One edge of a call, as the event schema has it."""

Sink = Callable[[Event, EventPlace], object]
"""Takes each event. Whatever it raises is dropped."""


class _NamedRule(TypedDict):
    id: str
    pattern: str


class Rule(_NamedRule, total=False):
    """A credential format of your own. If `pattern` has a group named `secret`, only that is masked."""

    triggers: Sequence[str]


class Exempt(TypedDict, total=False):
    """Calls whose output is masked but never made smaller. In each pattern, `*` stands for any text."""

    tools: Sequence[str]
    commands: Sequence[str]
    paths: Sequence[str]


class Filter(TypedDict, total=False):
    """Regular expressions for the lines to fold, and to keep, in the output of your own tool."""

    commands: Sequence[str]
    tools: Sequence[str]
    fold: Sequence[str]
    keep: Sequence[str]
    fold_errors: bool


class Limits(TypedDict, total=False):
    max_input_bytes: int
    max_chars: int
    command_chars: int
