// What the real client's model reads when a command prints the same again, and how it gets back what was left out.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { drive } from "../support/client.mjs";
import { CLI, fakeToken, sample, scratch } from "../support/index.mjs";

const FOLDED = /\[… lines [\d-]+: .*same as in /;
const bash = (command) => ({ name: "Bash", input: { command } });
const WHOLE = "TOOLWEIR_COMPRESSION=off ./check";
const listings = [
  { name: "mcp__toolweir__toolweir_get", input: { id: "list" } },
  bash(`'${process.execPath}' '${CLI}' get`),
];

for (const [way, flags, status] of [
  ["behind the shell prefix", "", 1],
  ["in the hook alone", "--no-prefix", 0],
]) {
  describe(way, () => {
    const cwd = scratch();
    const output = sample("test/pytest-verbose-fail.txt");
    fs.writeFileSync(join(cwd, "output"), output);
    fs.writeFileSync(join(cwd, "check"), `#!/bin/sh\ncat output\nexit ${status}\n`, { mode: 0o755 });
    const input = { description: "check", prompt: "Run the checks.", subagent_type: "general-purpose" };
    const subagent = {
      name: "Agent",
      input: { ...input, run_in_background: false },
      calls: [bash("./check"), bash("./check")],
    };
    const { results } = drive({
      cwd,
      calls: [
        bash("./check"),
        bash("./check"),
        subagent,
        bash("cat output"),
        bash("./check"),
        bash(WHOLE),
        ...listings,
      ],
      flags: ["--", "--allowedTools", "Bash,Agent"],
      around: `node '${CLI}' setup claude ${flags}\n"$CLIENT" "$@"`,
    });
    const checks = results.filter(({ input }) => input.command === "./check").map(({ content }) => content);

    test("each agent is shown a run once, and then what failed", () => {
      assert.equal(checks.length, 5);
      assert.deepEqual(checks.map((text) => FOLDED.test(text)).sort(), [false, false, true, true, true]);
      assert.doesNotMatch(checks[0], FOLDED);
      assert.match(checks[1], /same as in this command's last run/);
      const vital = output.split("\n").filter((line) => /^FAILED |^=+ \d+ failed/.test(line));
      assert.ok(vital.length > 1);
      for (const text of checks) for (const line of vital) assert.ok(text.includes(line), line);
    });

    test("an alias can be found again, with the tool or the command", () => {
      const [, alias] = /id=(\d+)/.exec(checks[1]);
      for (const { content } of results.slice(-2))
        assert.match(JSON.stringify(content), RegExp(`${alias} \\S+ Bash ./check`));
    });

    test("one command can ask for all of its output", () => {
      assert.ok(results.find(({ input }) => input.command === WHOLE).content.includes(output.trim()));
    });

    test("a file is read whole all the same", () => {
      assert.equal(results.find(({ input }) => input.command === "cat output").content.trim(), output.trim());
    });
  });
}

test("replay reads the transcripts that the client writes, a subagent's too", () => {
  const cwd = scratch();
  fs.writeFileSync(
    join(cwd, "check"),
    `#!/bin/sh\ncat <<'END'\n${sample("test/pytest-verbose-fail.txt")}END\nexit 1\n`,
    { mode: 0o755 },
  );
  fs.writeFileSync(join(cwd, "notes"), `token ${fakeToken()}\n`);
  const input = { description: "check", prompt: "Check.", subagent_type: "general-purpose", run_in_background: false };
  const read = { name: "Read", input: { file_path: join(cwd, "notes") } };
  drive({
    cwd,
    calls: [bash("./check"), read, bash("cat notes"), { name: "Agent", input, calls: [bash("./check")] }],
    flags: ["--", "--allowedTools", "Bash,Agent,Read"],
    around: `"$CLIENT" "$@"\nnode '${CLI}' replay --json > '${cwd}/figures'`,
  });
  const { by_tool, by_command, lines_skipped } = JSON.parse(fs.readFileSync(join(cwd, "figures"), "utf8"));
  assert.deepEqual([by_tool.Bash.calls, by_tool.Bash.masks, by_tool.Read.masks, lines_skipped], [3, 1, 1, 0]);
  assert.ok(by_command.check.tokens_after < by_command.check.tokens_before / 2);
});
