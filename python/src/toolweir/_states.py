"""Sessions' state, for a weir that has no home."""

import threading
from collections.abc import MutableMapping

SESSIONS_IN_MEMORY = 1024
"""Far more than one process serves at a time."""


class States:
    """Hands each session's state to one call at a time."""

    def __init__(self, kept: MutableMapping[str, str] | None) -> None:
        self._kept = {} if kept is None else kept
        self._is_own = kept is None
        self._taken: set[str] = set()
        self._changed = threading.Condition()

    def wait_for(self, key: str) -> None:
        with self._changed:
            self._changed.wait_for(lambda: key not in self._taken)
            self._taken.add(key)

    def free(self, key: str) -> None:
        with self._changed:
            self._taken.discard(key)
            self._changed.notify_all()

    def load(self, key: str) -> str:
        return self._kept.get(key, "")

    def save(self, key: str, state: str) -> None:
        if not self._is_own:
            self._kept[key] = state
            return
        with self._changed:
            self._kept.pop(key, None)
            self._kept[key] = state
            if len(self._kept) > SESSIONS_IN_MEMORY:
                del self._kept[next(iter(self._kept))]
