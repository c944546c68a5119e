"""Masks credentials in an AI agent's tool results, shrinks them, and keeps the originals retrievable.

>>> weir = Weir()
>>> weir.compress("DB_PASSWORD=hunter2").compressed
'DB_PASSWORD=[REDACTED:password]'
"""

from importlib.metadata import version

from ._session import Session
from ._store import MemoryStore, PutOutcome, Store
from ._types import (
    CompressResult,
    Event,
    EventPlace,
    Exempt,
    Filter,
    Finding,
    Gate,
    Limits,
    Page,
    Redaction,
    Rule,
    Sink,
    ToolweirError,
)
from ._weir import Weir

__version__ = version("toolweir")

__all__ = [
    "CompressResult",
    "Event",
    "EventPlace",
    "Exempt",
    "Filter",
    "Finding",
    "Gate",
    "Limits",
    "MemoryStore",
    "Page",
    "PutOutcome",
    "Redaction",
    "Rule",
    "Session",
    "Sink",
    "Store",
    "ToolweirError",
    "Weir",
]
