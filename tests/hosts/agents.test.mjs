// One long run in each real client after `toolweir setup`, with a different credential planted for each way to the model.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { TOOLS } from "../support/agent-tools.mjs";
import { agentHome, driveAgent, fakeKey, MASK, NAMES } from "../support/agents.mjs";
import { fakePassword, ROOT, sample, serviceLog, textsUnder } from "../support/index.mjs";

const CAUSE = "2026-01-05T00:10:00Z ERROR the ledger refused";
const FAILING = sample("test/pytest-verbose-fail.txt");

for (const name of NAMES) {
  describe(name, () => {
    const [tools, user] = [TOOLS[name], agentHome()];
    const tokens = Object.fromEntries(
      ["pass", "fail", "long", "mcp", "error", "subagent"].map((way) => [way, fakeKey()]),
    );
    const [password, inTable] = [fakePassword(), fakePassword()];
    const path = (file) => join(user.project, file);
    let got, requests, mask;

    before(() => {
      const answer = (text, isError) => `"result":${JSON.stringify({ content: [{ type: "text", text }], isError })}`;
      const answers = {
        log: answer(`${serviceLog(200)}${tokens.mcp}\n`, false),
        error: answer(`bad key ${tokens.error}`, true),
      };
      const files = {
        "answers.json": { pages: [[{ name: "log" }, { name: "error" }]], answers },
        ...tools.withServer({
          command: process.execPath,
          args: [join(ROOT, "tests/support/scripted-mcp.mjs"), join(user.home, "answers.json")],
        }),
        "project/pass.txt": `${tokens.pass}\n`,
        "project/fail.txt": `${FAILING}${tokens.fail}\n`,
        "project/long.txt": `${serviceLog(900)}${CAUSE} ${tokens.long}\n${serviceLog(3000)}`,
        "project/plain.txt": serviceLog(300),
        "project/notes.txt": `${tokens.subagent}\n`,
        "project/app.conf": `DB_HOST=localhost\nDB_PASSWORD=${password}\nDB_NAME=shop\n`,
        "project/users.csv": `name,password\nada,${inTable}\n`,
        "project/show": 'cat "$1.txt"\nexit $2\n',
      };
      for (const [file, content] of Object.entries(files)) user.write(file, content);
      mask = user.maskOf(password);
      assert.equal(user.toolweir(["setup", name]).status, 0);
      const { alias } = JSON.parse(user.toolweir(["compress", "--json"], serviceLog(300)).stdout);
      const calls = {
        pass: tools.run("sh show pass"),
        fail: tools.run("sh show fail 3"),
        again: tools.run("sh show fail 3"),
        long: tools.run("sh show long 1"),
        read: tools.read(path("app.conf")),
        table: tools.read(path("users.csv")),
        bare: tools.run("sed -n 2p app.conf | sh -c 'cut -d= -f2'"),
        edit: tools.edit(path("app.conf"), "DB_HOST=localhost", "DB_HOST=db"),
        restore: tools.edit(
          path("app.conf"),
          `DB_PASSWORD=${mask}\nDB_NAME=shop`,
          `DB_PASSWORD=${mask}\nDB_NAME=store`,
        ),
        copy: tools.create(path("other.conf"), `DB_PASSWORD=${mask}\n`),
        command: tools.run(`echo '${mask}' > sent.txt`),
        mcp: tools.mcp("log"),
        error: tools.mcp("error"),
        get: tools.get({ id: alias, lines: "150-151" }),
      };
      const run = driveAgent(name, {
        home: user.home,
        calls: [...Object.values(calls), ...(tools.delegate?.([tools.run("cat notes.txt")]) ?? [])],
      });
      got = Object.fromEntries(
        [...Object.keys(calls), "delegate", "subagent"].map((key, at) => [key, run.results[at]]),
      );
      requests = run.requests;
    });

    test("no credential is in a request, or in toolweir's home", () => {
      const stored = textsUnder(join(user.home, ".local")).filter(([file]) => file.includes("/toolweir/"));
      assert.ok(stored.length > 0);
      for (const [way, secret] of Object.entries({ ...tokens, password, inTable })) {
        assert.ok(!requests.includes(secret), way);
        for (const [file, text] of stored) assert.ok(!text.includes(secret), file);
      }
    });

    test("each result has its mask", () => {
      const ways = [
        "pass",
        "fail",
        "long",
        "read",
        "table",
        "bare",
        "mcp",
        "error",
        ...(tools.delegate ? ["subagent"] : []),
      ];
      for (const way of ways) assert.match(got[way], MASK, way);
      assert.ok(got.read.includes(`DB_PASSWORD=${mask}`) && got.bare.includes(mask));
      assert.match(requests, /masks a credential/);
      assert.doesNotMatch(got.pass, /^ERROR|Script failed/);
    });

    test("a failing run and an MCP result shrink, and a repeat folds where contexts are told of", () => {
      assert.ok(got.fail.length < FAILING.length / 2 && got.fail.includes("FAILED"), got.fail);
      assert.ok(got.mcp.length < serviceLog(200).length / 4, got.mcp);
      assert.equal(/same as in this command/.test(got.again), name !== "gemini", got.again);
    });

    test("a very long output is shrunk from the whole, so an error that the client would cut stays", () => {
      assert.ok(got.long.includes(CAUSE) && got.long.length < (name === "copilot" ? 950 : 2000), got.long);
      const [, alias] = /\[original: \D*?(?:\S+ get |id=)(\d+)/.exec(got.long);
      assert.equal(user.toolweir(["get", alias]).stdout.trimEnd().split("\n").length, 3901);
    });

    test("the model can fetch an original", () => assert.match(got.get, /orders\/1149 .*orders\/1150 /s));

    test("a mask turns back in its own file, and is refused anywhere else", () => {
      // Copilot would send the model the arguments that the edit has run with.
      const store = name === "copilot" ? "shop" : "store";
      assert.equal(
        user.read("project/app.conf"),
        `DB_HOST=db\nDB_PASSWORD=${password}\nDB_NAME=${store}\n`,
        got.restore,
      );
      assert.equal(got.restore.includes("toolweir refused"), name === "copilot");
      for (const way of ["copy", "command"]) assert.match(got[way], /toolweir refused/);
      assert.ok(!existsSync(path("other.conf")) && !existsSync(path("sent.txt")));
    });

    test("the journal has the calls under the agent's name, in one session with its turn", () => {
      const files = textsUnder(join(user.home, ".local")).filter(([file]) => /toolweir\/journal\/[^/]+$/.test(file));
      const records = files.flatMap(([, text]) =>
        text
          .split("\n")
          .filter((line) => line.startsWith("{"))
          .map((line) => JSON.parse(line)),
      );
      const own = records.filter(({ agent }) => agent === name);
      assert.equal(new Set(own.map(({ session }) => session)).size, 1);
      assert.deepEqual(
        own.filter(({ type }) => type.startsWith("turn")).map(({ type }) => type),
        ["turn_start", "turn_end"],
      );
      assert.match(own.find(({ type }) => type === "turn_start").message, /Run the scripted calls/);
      const stats = JSON.parse(user.toolweir(["stats", "--json", "--session", own[0].session]).stdout);
      assert.ok(
        stats.calls >= 12 && stats.failed >= 3 && stats.tokens_saved > 1000 && stats.masks >= 6,
        JSON.stringify(stats),
      );
      assert.deepEqual(stats.leaks, []);
    });

    test("doctor finds each piece at work", () => {
      const { status, stdout } = user.toolweir(["doctor"]);
      assert.equal(status, 0, stdout);
      assert.match(stdout, /^ok .*: hook$/m);
    });

    if (name === "opencode") return;
    test("replay reads the transcript", () => {
      const { stdout, stderr } = user.toolweir(["replay", "--json"]);
      assert.equal(stderr, "");
      assert.ok(JSON.parse(stdout).calls >= 11, stdout);
    });
  });
}
