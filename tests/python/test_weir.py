import asyncio
import json
import pickle
import re
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import CORPUS, cli, log, password, token

import toolweir
from toolweir import ToolweirError, Weir


def listening(**options):
    events = []
    return Weir(sink=lambda event, place: events.append((event, place)), **options), events


class Texts(unittest.TestCase):
    def test_it_is_the_installed_package(self):
        self.assertIn("site-packages", toolweir.__file__)
        self.assertTrue(Path(toolweir.__file__).with_name("py.typed").exists())

    def test_a_result_is_masked_and_shrunk_and_comes_back(self):
        weir, secret = Weir(), token()
        result = weir.compress(f"{log()}ERROR refused {secret}\n", command="./serve", exit_code=1, max_tokens=200)
        self.assertIn("ERROR refused [REDACTED:github-token]", result.compressed)
        self.assertLessEqual(result.compressed_tokens, 200)
        self.assertEqual(result.redactions, [toolweir.Finding("github-token", 401)])
        self.assertEqual(weir.get(result.alias, lines="1-3"), log(3))
        self.assertEqual(weir.fetch({"id": str(result.alias), "lines": "1"}), toolweir.Page(log(1), False))
        self.assertEqual([weir.get(7), weir.fetch({"id": 7}).is_error], [None, True])

    def test_lone_surrogates_and_nuls_are_taken_anywhere(self):
        weir, odd = Weir(), "a\ud83d b\udce9\0 \ud83d\ude00 "
        self.assertEqual(weir.compress(odd, command=odd, session=odd).compressed, "a\ufffd b\ufffd\0 😀 ")
        self.assertEqual(weir.redact(odd + token()).text, "a\ufffd b\ufffd\0 😀 [REDACTED:github-token]")
        self.assertEqual(weir.redact_value({odd: 1, "password": password()})["password"], "[REDACTED]")
        reply = weir.hook({"tool_name": "Bash", "tool_response": {"stdout": odd + token()}})
        self.assertIn("[REDACTED:github-token]", reply)

    def test_a_mistake_names_its_cause_and_no_value(self):
        weir, secret = Weir(limits={"max_input_bytes": 1000}), password()
        mistakes = [
            ("too_large", "1000 bytes", lambda: weir.compress("é" * 501)),
            ("invalid_option", "expected a string", lambda: weir.compress(b"bytes")),
            ("invalid_option", "maxTokens", lambda: weir.compress("a", max_tokens=secret)),
            ("invalid_option", "secrets", lambda: Weir(secrets=secret)),
            ("invalid_option", "agent", lambda: weir.hook("{}", agent="nobody")),
            ("invalid_option", "home", lambda: Weir(home=True, store=False)),
        ]
        for code, cause, call in mistakes:
            with self.subTest(cause), self.assertRaises(ToolweirError) as caught:
                call()
            self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, code)
            self.assertTrue(cause in str(caught.exception) and secret not in str(caught.exception), caught.exception)
        self.assertEqual(weir.compress("still there").compressed, "still there")

    def test_a_store_that_fails_costs_no_line_and_an_interruption_gets_through(self):
        class Failing(toolweir.MemoryStore):
            def put(self, alias, text):
                raise self.error

        store = Failing()
        weir = Weir(store=store)
        store.error = RuntimeError("out of order")
        self.assertTrue(weir.compress(log(), session="s").lossless)
        store.error = KeyboardInterrupt()
        with self.assertRaises(KeyboardInterrupt):
            weir.compress(log(500), session="s")
        self.assertEqual(weir.compress("next", session="s").compressed, "next")

    def test_the_memory_store_is_bounded(self):
        store = toolweir.MemoryStore(max_chars=10)
        self.assertEqual([store.put(n, "1234") for n in (1, 2, 1, 3)], ["stored", "stored", "exists", "stored"])
        self.assertEqual([store.get(1), store.get(2), store.put(1, "other")], ["1234", None, "conflict"])


class Sessions(unittest.TestCase):
    def test_a_session_learns_values_folds_repeats_and_goes_on_elsewhere(self):
        sessions, secret = {}, password()
        weir, run = Weir(sessions=sessions), (CORPUS / "test/pytest-verbose-fail.txt").read_text()
        mask = weir.redact(f"DB_PASSWORD={secret}", session="s").text.removeprefix("DB_PASSWORD=")
        self.assertRegex(mask, r"#[0-9a-f]{4}\]$")
        first, second = (weir.compress(run, command="pytest -v", exit_code=1, session="s") for _ in range(2))
        self.assertIn("same as in this command's last run", second.compressed)
        self.assertIn(str(first.alias), weir.session("s").context_block())
        self.assertNotIn(secret, json.dumps(sessions))
        self.assertEqual(Weir(sessions=sessions).compress(f"as {secret}", session="s").compressed, f"as {mask}")

        session = Weir().resume(weir.session("s").save())
        self.assertEqual([session.id, session.scope()], ["s", "t1/i1/f4"])
        session.set_turn_state(turn_position=2, form_idx=None)
        session.finalize_turn("Done.")
        self.assertEqual([session.snapshot()["turn"], session.turn_state()["answer"]], [2, "Done."])

    def test_threads_share_a_weir_and_a_session(self):
        weir, events = listening()

        def work(n):
            text = log(100, f"/{n}")
            return weir.get(weir.compress(text, session="s" if n % 2 else None).alias) == text

        with ThreadPoolExecutor(16) as threads:
            self.assertTrue(all(threads.map(work, range(200))))
        self.assertEqual(weir.session("s").scope(), "t1/i1/f101")
        self.assertEqual(len({event["invocation_id"] for event, _ in events}), 200)
        numbers = [event["event_sequence"] for event, place in events if place.session is None]
        self.assertEqual(numbers, list(range(1, 201)))


class Events(unittest.TestCase):
    def test_a_wrapped_call_that_compresses_counts_once(self):
        weir, events = listening()
        secret = password()

        @weir.wrap("logs")
        def logs(service, password):
            time.sleep(0.05)
            return weir.compress(log(), session="s").compressed

        self.assertIn("[original:", logs("api", secret))
        (start, _), (end, place) = events
        self.assertEqual(start["argument_summary"], '{"service":"api","password":"[REDACTED]"}')
        self.assertEqual([end["operation"], place.session, end["invocation_sequence"]], ["logs", "s", 1])
        self.assertTrue(end["duration_ms"] >= 50 and end["report"]["tokens_after"] < end["report"]["tokens_before"])

    def test_calls_nest_and_errors_pass_whatever_the_sink_does(self):
        events, error = [], ValueError(token())
        weir = Weir(sink=lambda event, _: events.append(event) or 1 / 0)

        @weir.wrap("inner")
        async def inner():
            raise error

        @weir.wrap("outer")
        async def outer():
            weir.compress("one")
            weir.compress("two")
            await inner()

        with self.assertRaises(ValueError) as caught:
            asyncio.run(outer())
        self.assertIs(caught.exception, error)
        ends = [event for event in events if event["phase"] == "terminal"]
        self.assertEqual([event["operation"] for event in ends], ["compress", "compress", "inner", "outer"])
        self.assertEqual(ends[2]["parent_invocation_id"], ends[3]["invocation_id"])
        self.assertEqual(ends[3]["error_summary"], "ValueError: [REDACTED:github-token]")


class Home(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name) / "a home"

    def test_the_command_line_shares_its_originals_sessions_and_journal(self):
        secret, text = password(), f"{log()}ERROR é😀\n"
        weir = Weir(home=self.home)
        alias = weir.compress(text, command="make", session="s").alias
        self.assertEqual(cli(self.home, "get", str(alias)), text)
        self.assertIn(str(alias), cli(self.home, "get", "--session", "s"))
        self.assertEqual(weir.get(json.loads(cli(self.home, "compress", "--json", given=log(300)))["alias"]), log(300))

        event = {"session_id": "s", "tool_name": "Bash", "tool_response": {"stdout": f"DB_PASSWORD={secret}"}}
        mask = re.search(r"\[REDACTED:password#\w+\]", cli(self.home, "hook", given=json.dumps(event)))[0]
        self.assertEqual(weir.redact(secret, session="s").text, mask)
        stats = json.loads(cli(self.home, "stats", "--json"))
        self.assertEqual([stats["calls"], list(stats["by_command"])], [4, ["make"]])
        self.assertEqual({path.stat().st_mode & 0o077 for path in [self.home, *self.home.rglob("*")]}, {0})

    def test_its_settings_count_and_a_mistake_in_them_is_named(self):
        self.home.mkdir()
        (self.home / "settings.json").write_text('{"rules": [{"id": "badge", "pattern": "badge-[0-9]+"}]}')
        weir = Weir(home=self.home, rules=[{"id": "desk", "pattern": "desk-[0-9]+"}])
        self.assertEqual(weir.redact("badge-12 desk-34").text, "[REDACTED:badge] [REDACTED:desk]")
        (self.home / "settings.json").write_text('{"journal": "some"}')
        with self.assertRaisesRegex(ToolweirError, "settings.json.*journal"):
            Weir(home=self.home)

    def test_threads_take_turns_at_a_session_in_files(self):
        weir = Weir(home=self.home)
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(lambda n: weir.compress(log(80, f"/{n}"), session="s"), range(40)))
        self.assertEqual(weir.session("s").scope(), "t1/i1/f41")
