"""Middleware for LangChain's agents. It needs `pip install "toolweir[langchain]"`."""

import asyncio
import dataclasses
import functools
import hashlib
import os
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool, ToolException
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from ._blocks import masked_block
from ._conversation import Call, Conversation
from ._weir import Weir

__all__ = ["ToolweirMiddleware"]

Message = TypeVar("Message", bound=BaseMessage)
Result = ToolMessage | Command[Any]

FILTERED = "toolweir"
"""The key in a result's metadata, which no provider is sent, for a digest of the content that it was given."""

REMEMBERED_TEXTS = 256
"""A message has to keep the bytes that it was first sent with, though its session goes on learning values."""


def _digest(message: BaseMessage) -> str:
    return hashlib.sha256(ascii(message.content).encode()).hexdigest()[:16]


def _blocks(message: BaseMessage) -> Sequence[str | dict[Any, Any]]:
    return [message.content] if isinstance(message.content, str) else message.content


def _text_of(block: str | dict[Any, Any]) -> str | None:
    text = block if isinstance(block, str) else block.get("text")
    return text if isinstance(text, str) else None


def _texts(message: BaseMessage) -> list[str]:
    return [text for text in map(_text_of, _blocks(message)) if text is not None]


def _with_texts(talk: Conversation, message: Message, texts: list[str]) -> Message:
    """All else in its blocks is masked."""
    left = iter(texts)

    def filled(block: str | dict[Any, Any]) -> Any:
        if isinstance(block, str):
            return next(left)
        return masked_block(talk, block, None if _text_of(block) is None else next(left))

    blocks = [filled(block) for block in _blocks(message)]
    return message.model_copy(update={"content": blocks[0] if isinstance(message.content, str) else blocks})


class _Run:
    """One call of a tool, from the guard to what the model gets."""

    def __init__(self, talk: Conversation, request: ToolCallRequest) -> None:
        asked = request.tool_call
        self.talk = talk
        self.call = Call(asked["id"], asked["name"], asked["args"], time.time_ns() // 1_000_000)
        refusal, arguments = talk.start(self.call)
        # What the tool gets in place of a write's masks stays out of the conversation.
        self.request = request.override(tool_call={**asked, "args": arguments})  # type: ignore[typeddict-item]
        self.refusal = refusal and ToolMessage(refusal, tool_call_id=asked["id"], name=asked["name"], status="error")
        self.began = time.perf_counter()

    def ended(self, result: Result) -> Result:
        duration_ms = round((time.perf_counter() - self.began) * 1000)

        def own(part: Any) -> Any:
            if isinstance(part, list):
                return [own(each) for each in part]
            if isinstance(part, Command) and isinstance(part.update, dict) and "messages" in part.update:
                return dataclasses.replace(part, update={**part.update, "messages": own(part.update["messages"])})
            if isinstance(part, dict) and part.get("tool_call_id") == self.call.id:
                [part] = convert_to_messages([part])
            is_own = isinstance(part, ToolMessage) and part.tool_call_id == self.call.id
            return _filtered(self.talk, self.call, part, duration_ms=duration_ms) if is_own else part

        return own(result)  # type: ignore[no-any-return]

    def failed(self, error: BaseException) -> None:
        """The error goes on to the application. Whoever makes a message of it, that is filtered with the next request."""
        is_cancelled = isinstance(error, GraphBubbleUp) or not isinstance(error, Exception)
        duration_ms = round((time.perf_counter() - self.began) * 1000)
        self.talk.end(
            self.call, [str(error)], duration_ms=duration_ms, outcome="cancelled" if is_cancelled else "failed"
        )


def _filtered(talk: Conversation, call: Call, message: ToolMessage, **told: object) -> ToolMessage:
    outcome = "failed" if message.status == "error" else None
    sent = _with_texts(talk, message, talk.end(call, _texts(message), outcome=outcome, **told))
    sent.response_metadata = {**sent.response_metadata, FILTERED: _digest(sent)}
    return sent


class ToolweirMiddleware(AgentMiddleware[Any, Any, Any]):
    """The model reads every result masked and shrunk, and has `toolweir_get`. A call that holds a mask is refused.

    Put it last among an agent's middleware, so that it stands nearest to the tools and to the model.

    Args:
        weir: By default a new one, which keeps its originals in memory.
        session: The conversation's id. By default the run's `thread_id`; with neither, masks have no tags, repeats do not
            fold, and there is no `<context>` block.
        cwd: The tools' working directory, for a weir that reads files.
        max_tokens: Cuts each result to this many tokens.
        context: Whether the model gets the `<context>` block, at the start and after its history was cut.
        mask_messages: Whether the system's and the user's messages are masked too.
    """

    def __init__(
        self,
        weir: Weir | None = None,
        *,
        session: str | None = None,
        cwd: str | os.PathLike[str] | None = None,
        max_tokens: int | None = None,
        context: bool = True,
        mask_messages: bool = True,
    ) -> None:
        self.weir = weir or Weir()
        self._session = session
        self._options: dict[str, object] = {"cwd": cwd, "max_tokens": max_tokens}
        self._context = context
        self._mask_messages = mask_messages
        self._masked = functools.lru_cache(REMEMBERED_TEXTS)(lambda session, text: self._talk(session).masked(text))

        def fetch(config: RunnableConfig, **arguments: object) -> str:
            run = config.get("configurable", {})
            page = self.weir.fetch(arguments, session=self._session_of(run.get("thread_id"), run.get("checkpoint_ns")))
            if page.is_error:
                raise ToolException(page.text)
            return page.text

        tool = self.weir.get_tool()
        names = {"name": tool["name"], "description": tool["description"], "args_schema": tool["inputSchema"]}
        self.tools = [StructuredTool(**names, func=fetch, handle_tool_error=True)]

    def _session_of(self, thread: object, namespace: str | None) -> str | None:
        """An agent inside another's graph has a history of its own, and so a session."""
        session = self._session or (None if thread is None else str(thread))
        outer = (namespace or "").rpartition("|")[0]
        return f"{session}/{outer}" if session and outer else session

    def _talk(self, session: str | None) -> Conversation:
        return Conversation(self.weir, "langchain", session, self._options)

    def _talk_in(self, runtime: object) -> Conversation:
        run = getattr(runtime, "execution_info", None)
        return self._talk(self._session_of(run and run.thread_id, run and run.checkpoint_ns))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]) -> Result:
        run = _Run(self._talk_in(request.runtime), request)
        try:
            result = run.refusal or handler(run.request)
        except BaseException as error:
            run.failed(error)
            raise
        return run.ended(result)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        run = await asyncio.to_thread(_Run, self._talk_in(request.runtime), request)
        try:
            result = run.refusal or await handler(run.request)
        except BaseException as error:
            run.failed(error)
            raise
        return await asyncio.to_thread(run.ended, result)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        talk = self._talk_in(request.runtime)
        return self._answered(talk, handler(self._prepared(talk, request)))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        talk = self._talk_in(request.runtime)
        response = await handler(await asyncio.to_thread(self._prepared, talk, request))
        return await asyncio.to_thread(self._answered, talk, response)

    def _answered(self, talk: Conversation, response: ModelResponse[Any]) -> ModelResponse[Any]:
        answer = response.result[-1] if response.result else None
        if isinstance(answer, AIMessage) and not answer.tool_calls:
            talk.answer("\n".join(_texts(answer)))
        return response

    def _prepared(self, talk: Conversation, request: ModelRequest[Any]) -> ModelRequest[Any]:
        """The request with all masked that did not come through a tool here, and with the `<context>` block."""
        calls = {call["id"]: call for it in request.messages if isinstance(it, AIMessage) for call in it.tool_calls}

        def sent(message: Any) -> Any:
            if isinstance(message, ToolMessage):
                if message.response_metadata.get(FILTERED) == _digest(message):
                    return message
                asked = calls.get(message.tool_call_id)
                call = Call(
                    message.tool_call_id, asked["name"] if asked else message.name, asked["args"] if asked else {}
                )
                return _filtered(talk, call, message, is_old=True)
            if message is None or isinstance(message, AIMessage) or not self._mask_messages:
                return message
            return _with_texts(talk, message, [self._masked(talk.session, text) for text in _texts(message)])

        system: Any = sent(request.system_message)
        messages: list[AnyMessage] = [sent(message) for message in request.messages]
        users = [at for at, message in enumerate(messages) if isinstance(message, HumanMessage)]
        placed = talk.request(
            "\n".join(_texts(request.messages[-1])) if users[-1:] == [len(messages) - 1] else None,
            results=[f"{it.tool_call_id} {_digest(it)}" for it in messages if isinstance(it, ToolMessage)],
            prompts=len(users),
            leaves_prompts=not self._mask_messages,
            context=self._context,
        )
        if placed and placed[0] < len(users):
            user, block = messages[users[placed[0]]], placed[1]
            content = (
                f"{user.content}\n\n{block}"
                if isinstance(user.content, str)
                else [*user.content, {"type": "text", "text": block}]
            )
            messages[users[placed[0]]] = user.model_copy(update={"content": content})
        return request.override(messages=messages, system_message=system)
