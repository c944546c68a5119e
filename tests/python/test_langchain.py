import asyncio
import base64
import re
import tempfile
import time
import unittest
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import ClearToolUsesEdit, ContextEditingMiddleware, ToolRetryMiddleware
from langchain.tools import ToolRuntime, tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from support import CORPUS, log, password, token

from toolweir import Weir
from toolweir.langchain import ToolweirMiddleware

SECRET, TOKEN = password(), token()
RUN = (CORPUS / "test/pytest-verbose-fail.txt").read_text()
THREAD = {"configurable": {"thread_id": "t"}}


class Scripted(BaseChatModel):
    """Each step is a function of the results read so far. It gives a tool's name and arguments, or ends the turn."""

    steps: list
    requests: list

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_positional, **_):
        self.requests.append(messages)
        step = self.steps.pop(0)(self.read()) if self.steps else None
        calls = [{"name": step[0], "args": step[1], "id": f"call-{len(self.requests)}"}] if step else []
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if step else "Done.", tool_calls=calls))])

    def read(self):
        return [message.content for message in self.requests[-1] if isinstance(message, ToolMessage)]


@tool
def shell(command: str) -> str:
    """Runs a command."""
    time.sleep(0.05)
    return RUN if "pytest" in command else f"{log()}DB_PASSWORD={SECRET}\n"


@tool
def account() -> dict:
    """Gives data."""
    return {"user": "ada", "secrets": {"db": "plain words"}}


@tool
def broken() -> str:
    """Raises."""
    raise RuntimeError(f"refused {TOKEN}")


@tool
def updating(runtime: ToolRuntime) -> Command:
    """Answers through the graph's state."""
    return Command(
        update={"messages": [ToolMessage([{"type": "text", "text": TOKEN}], tool_call_id=runtime.tool_call_id)]}
    )


def running(command):
    return lambda _: ("shell", {"command": command})


class Agents(unittest.TestCase):
    def agent(self, steps, before=(), tools=(shell, account, broken, updating), weir=None, **options):
        self.events = []
        self.weir = weir or Weir(sink=lambda event, place: self.events.append((event, place)))
        self.model = Scripted(steps=steps, requests=[])
        self.addCleanup(lambda model=self.model: self.assertNotRegex(repr(model.requests), f"{SECRET}|{TOKEN}"))
        middleware = [*before, ToolweirMiddleware(self.weir, **options)]
        prompt = f"Use {TOKEN}"
        return create_agent(
            self.model, tools, system_prompt=prompt, middleware=middleware, checkpointer=InMemorySaver()
        )

    def ends(self):
        return [(event, place) for event, place in self.events if event["phase"] == "terminal"]

    def test_a_thread_has_tags_repeats_the_get_tool_events_and_the_context(self):
        for way in ("invoke", "ainvoke"):
            with self.subTest(way):
                steps = [
                    running("./serve"),
                    lambda read: ("toolweir_get", {"id": re.search(r"id=(\d+)", read[0])[1], "lines": "1-2"}),
                    running("pytest -v"),
                    lambda _: None,
                    running("pytest -v"),
                    lambda _: ("toolweir_get", {"id": "list"}),
                ]
                agent = self.agent(steps)
                for prompt in ("Look.", f"Again, as {SECRET}"):
                    done = getattr(agent, way)({"messages": [HumanMessage(prompt)]}, THREAD)
                    if way == "ainvoke":
                        asyncio.run(done)
                served, fetched, first, again, listed = self.model.read()
                self.assertRegex(served, r"DB_PASSWORD=\[REDACTED:password#\w{4}\]")
                self.assertEqual([fetched, "same as" in first, "same as" in again], [log(2), False, True])
                self.assertIn("t1/i1/f1 shell ./serve", listed)
                sent = [[message.content for message in request] for request in self.model.requests]
                self.assertTrue(all(sent[-1][: len(request)] == request for request in sent))
                self.assertEqual([text.count("<context>") for text in sent[-1] if "<context>" in text], [1])
                places = [(place.session, place.scope, place.call_id) for _, place in self.ends()]
                self.assertEqual(places[2:4], [("t", "t1/i3/f1", "call-3"), ("t", "t2/i1/f1", "call-5")])
                self.assertTrue(len(places) == 5 and self.ends()[0][0]["duration_ms"] >= 50)

    def test_data_commands_and_errors_that_another_middleware_reports_are_masked(self):
        steps = [lambda _, name=name: (name, {}) for name in ("account", "updating", "broken")]
        self.agent(steps, [ToolRetryMiddleware(max_retries=0)]).invoke({"messages": "Go."}, THREAD)
        data, blocks, error = self.model.read()
        self.assertNotIn("plain words", data)
        self.assertRegex(
            blocks[0]["text"] + error, r"^\[REDACTED:github-token#(\w+)\].*refused \[REDACTED:github-token#\1"
        )
        self.assertEqual(
            [(bool(end.get("failed")), end["report"]["masks"]) for end, _ in self.ends()],
            [(False, 1)] * 2 + [(True, 1)],
        )

    def test_a_result_that_was_cleared_is_not_referred_to(self):
        clearing = ContextEditingMiddleware(edits=[ClearToolUsesEdit(trigger=1, keep=1)])
        steps = [running("pytest -v"), running("./serve"), running("pytest -v")]
        self.agent(steps, [clearing]).invoke({"messages": "Go."}, THREAD)
        self.assertNotIn("same as", self.model.read()[-1])
        self.assertRegex(self.model.requests[-1][1].content, r"<context>[^<]*shell pytest -v")

    def test_a_mask_is_refused_in_a_command_and_turns_back_in_its_file(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        file = Path(folder.name) / ".env"
        file.write_text(f"PORT=80\nDB_PASSWORD={SECRET}\n")

        @tool
        def read_file(path: str) -> str:
            """Reads."""
            return Path(path).read_text()

        @tool
        def write_file(path: str, content: str) -> int:
            """Writes."""
            return Path(path).write_text(content)

        steps = [
            lambda _: ("read_file", {"path": str(file)}),
            lambda read: ("write_file", {"path": str(file), "content": read[0].replace("80", "81", 1)}),
            lambda read: ("shell", {"command": f"echo '{read[0]}'"}),
        ]
        agent = self.agent(steps, tools=[read_file, write_file, shell], weir=Weir(read_files=True), cwd=folder.name)
        agent.invoke({"messages": "Go."}, THREAD)
        self.assertEqual(file.read_text(), f"PORT=81\nDB_PASSWORD={SECRET}\n")
        self.assertIn("toolweir refused this shell", self.model.read()[2])

    def test_without_a_thread_results_are_filtered_and_recorded_once(self):
        model, events = Scripted(steps=[running("./serve")], requests=[]), []
        weir = Weir(sink=lambda event, place: events.append((event["phase"], place.session)))
        create_agent(model, [shell], middleware=[ToolweirMiddleware(weir)]).invoke({"messages": "Go."})
        self.assertIn("DB_PASSWORD=[REDACTED:password]", model.read()[0])
        self.assertEqual(events, [("start", None), ("terminal", None)])

    def test_every_kind_of_block_is_masked_in_the_session_and_keeps_its_form(self):
        picture = {"type": "image", "base64": base64.b64encode(b"\x89PNG\xff").decode(), "mime_type": "image/png"}
        address = {"type": "image_url", "image_url": {"url": "https://example.com/a.png?sig=0123456789abcdefABCDEF"}}
        blocks = [
            picture,
            address,
            {"type": "file", "base64": base64.b64encode(f"login {SECRET}".encode()).decode()},
            {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": TOKEN}},
            {"type": "file", "name": ".env", "content": f"KEY={TOKEN}"},
            {"type": "text", "text": "hi", "token": TOKEN},
            {"type": "search_result", "content": [{"type": "text", "text": f"login {SECRET}"}]},
            {"type": "json", "json": {"mean": float("inf"), Path("odd key"): 1}},
        ]

        @tool
        def mixed() -> list:
            """Gives blocks."""
            return blocks

        agent = self.agent([running("./serve"), lambda _: ("mixed", {})], tools=[shell, mixed])
        agent.invoke({"messages": [HumanMessage([blocks[3]])]}, THREAD)
        read = self.model.read()[1]
        self.assertEqual(read[:2], [picture, address])
        self.assertRegex(base64.b64decode(read[2]["base64"]).decode(), r"^login \[REDACTED:password#")
        self.assertEqual([read[5]["text"], read[7]["json"]], ["hi", {"mean": float("inf"), "odd key": 1}])

    def test_no_form_of_command_leaves_a_credential_in_the_state(self):
        @tool
        def commanding(as_list: bool, runtime: ToolRuntime) -> Command | list[Command]:
            """Answers with a list of commands, or with a message as a dictionary."""
            fields = {"content": TOKEN, "tool_call_id": runtime.tool_call_id}
            if as_list:
                return [Command(update={"messages": [ToolMessage(**fields)]})]
            return Command(update={"messages": [{"role": "tool", **fields}]})

        steps = [lambda _, as_list=as_list: ("commanding", {"as_list": as_list}) for as_list in (True, False)]
        state = self.agent(steps, tools=[commanding]).invoke({"messages": "Go."}, THREAD)
        self.assertEqual([message.content[:9] for message in state["messages"][2::2]], ["[REDACTED"] * 2)
