"""Tells the core of a framework's requests, calls and answers; see `src/facade/conversation.rs`."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ._core import camel_case, to_json
from ._types import ToolweirError
from ._weir import Weir


@dataclass(frozen=True)
class Call:
    id: str | None
    name: str | None
    arguments: object
    started_at: int | None = None


@dataclass(frozen=True)
class Conversation:
    weir: Weir
    library: str
    session: str | None
    options: dict[str, object]

    def _tell(self, what: str, text: str = "", call: Call | None = None, **told: object) -> dict[str, Any]:
        core = self.weir._core
        if call:
            told.update(id=call.id, name=call.name, input=to_json(call.arguments), started_at=call.started_at)
        told.update(what=what, library=self.library, options=camel_case({**self.options, "session": self.session}))
        return dict(core.call("converse", core.checked(text), told=camel_case(told))[0])

    def request(self, prompt: str | None, **told: object) -> tuple[int, str] | None:
        """Gives the `<context>` block, with the number of the user's message that it goes after."""
        with suppress(ToolweirError):
            if self.session and (
                block := self._tell("request", prompt or "", None, has_prompt=prompt is not None, **told)["context"]
            ):
                return block["message"], block["text"]
        return None

    def answer(self, text: str) -> None:
        with suppress(ToolweirError):
            if self.session:
                self._tell("answer", text)

    def start(self, call: Call) -> tuple[str | None, object]:
        """Why the call must not run, if it must not, and the arguments to run it with."""
        try:
            advice = self._tell("start", "", call)
        except (ToolweirError, ValueError):
            is_masked = "REDACTED" in str(call.arguments)
            refusal = f"toolweir refused this {call.name}: it holds a mask, and could not be checked."
            return refusal if is_masked else None, call.arguments
        return advice["refusal"], json.loads(advice["replacement"]) if advice["replacement"] else call.arguments

    def end(self, call: Call, texts: list[str], **told: object) -> list[str]:
        """What the model gets in place of a result's texts."""
        given = to_json(texts)
        try:
            return list(json.loads(self._tell("end", given, call, shape="written", **told)["replacement"] or given))
        except (ToolweirError, ValueError):
            with suppress(ToolweirError):
                self._tell("end", "[]", Call(call.id, call.name, {}, call.started_at), **told)
            return [self.masked(text) for text in texts]

    def masked(self, text: str) -> str:
        """`text` masked; past the input limit, its masked ends."""
        try:
            return self.weir.redact(text, session=self.session).text
        except ToolweirError:
            return self.weir.excerpt(text)
