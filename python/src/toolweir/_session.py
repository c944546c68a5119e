"""One conversation of a weir."""

from typing import Any

from ._core import Core, camel_case


class Session:
    """A handle on a session. It holds nothing itself, so it always shows what the calls in that session have left."""

    def __init__(self, core: Core, session_id: str) -> None:
        self._core = core
        self.id = session_id

    def _read(self, part: str) -> Any:
        return self._core.call("read", session=self.id)[0][part]

    def scope(self) -> str:
        """The place of the next call, as `tN/iM/fK`: the turn, the model's step in it, and the call in that."""
        return str(self._read("scope"))

    def snapshot(self) -> dict[str, Any]:
        """What the `<context>` block says, as data."""
        return dict(self._read("snapshot"))

    def context_block(self) -> str:
        """The `<context>` block for the model, with those of the session's originals that can still be fetched."""
        return self._core.call("context", session=self.id)[1]

    def originals(self) -> str:
        """The session's aliases, each with the call that made it, as a text for a person or a model."""
        return self._core.call("originals", session=self.id)[1]

    def turn_state(self) -> dict[str, Any]:
        return dict(self._read("turn"))

    def set_turn_state(self, **changes: object) -> None:
        """Sets `turn_position`, `iteration`, `form_idx`, `user_request` and the like."""
        self._core.call("turn", session=self.id, state={**self.turn_state(), **changes})

    def finalize_turn(self, answer: object = None, *, user_request: object = None, turn_summary: object = None) -> None:
        """Records how the turn has ended."""
        ending = camel_case({"answer": answer, "user_request": user_request, "turn_summary": turn_summary})
        self._core.call("finalize", session=self.id, ending=ending)

    def save(self) -> str:
        """The session as JSON text without secrets, for `Weir.resume` in any host."""
        return self._core.call("save", session=self.id)[1]
