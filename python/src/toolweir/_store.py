"""Where originals are kept."""

import threading
import time
from collections import OrderedDict
from typing import Literal, Protocol

PutOutcome = Literal["stored", "exists", "conflict"]
"""`exists` refreshes the expiry. `conflict` means that other content is there, and stays."""


class Store(Protocol):
    """Keeps redacted originals by alias, for any thread. Eviction is its own business, and what it returns is checked."""

    def get(self, alias: int, /) -> str | None: ...

    def put(self, alias: int, text: str, /) -> PutOutcome:
        """If this raises, only lossless steps are applied."""

    def delete(self, alias: int, /) -> object: ...


class MemoryStore:
    """Keeps originals for as long as the process lives. Past `max_chars`, the least recently used go."""

    def __init__(self, max_chars: int = 256 << 20, ttl_seconds: float = 7 * 24 * 3600) -> None:
        self._max_chars = max_chars
        self._ttl_seconds = ttl_seconds
        self._entries: OrderedDict[int, tuple[str, float]] = OrderedDict()
        self._size = 0
        self._lock = threading.RLock()

    def get(self, alias: int, /) -> str | None:
        with self._lock:
            self._evict()
            if alias not in self._entries:
                return None
            text, _ = self._entries.pop(alias)
            self._entries[alias] = (text, time.monotonic())
            return text

    def put(self, alias: int, text: str, /) -> PutOutcome:
        if len(text) > self._max_chars:
            raise ValueError(f"the text is larger than the whole store ({self._max_chars} characters)")
        with self._lock:
            found = self.get(alias)
            if found is not None:
                return "exists" if found == text else "conflict"
            self._entries[alias] = (text, time.monotonic())
            self._size += len(text)
            self._evict()
            return "stored"

    def delete(self, alias: int, /) -> None:
        with self._lock:
            self._size -= len(self._entries.pop(alias, ("", 0))[0])

    def _evict(self) -> None:
        while self._entries:
            alias, (_, used_at) = next(iter(self._entries.items()))
            if self._size <= self._max_chars and time.monotonic() - used_at <= self._ttl_seconds:
                return
            self.delete(alias)
