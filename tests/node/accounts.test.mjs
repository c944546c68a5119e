// The journal's answers to "did a key leak?" and "what did I save?".
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createWeir, fileJournal, memoryJournal } from "toolweir/node";
import { CLI, cli, fakeToken, hookEvent, isolated, NATIVE, scratch, serviceLog } from "../support/index.mjs";

const token = fakeToken();

/** A session whose events go through the hook. */
async function session({ keep } = {}) {
  const journal = memoryJournal({ keep });
  const weir = await createWeir({ journal });
  let calls = 0;
  const send = async (name, more) => {
    const reply = await weir.hook(JSON.stringify({ ...hookEvent(name), tool_use_id: `call-${++calls}`, ...more }));
    return reply && JSON.parse(reply).hookSpecificOutput?.updatedToolOutput;
  };
  const read = () => {
    const timeline = weir.timeline();
    timeline.add(journal.read().records);
    const { rows } = timeline.rows({});
    return { timeline, rows, stats: timeline.stats(), last: rows[0] && timeline.call(rows.at(-1).invocation_id) };
  };
  const bash = (command, stdout, stderr = "") =>
    send("post-bash-small", { tool_input: { command }, tool_response: { stdout, stderr } });
  return { weir, journal, send, bash, read };
}

const exposures = (row) => row.secrets?.map(({ exposure }) => exposure) ?? [];

test("a credential in an error that no hook can replace is a leak, wherever it stands", async () => {
  for (const [keep, more] of [
    ["full", { error: `refused ${token}` }],
    ["full", { error: `refused ${token}`, is_interrupt: true }],
    ["full", { error: `${serviceLog(1500)}refused ${token}` }],
    ["metadata", { error: `refused ${token}` }],
  ]) {
    const { send, read, journal } = await session({ keep });
    await send("failure-mcp-is-error", more);
    const { timeline, rows, stats } = read();
    assert.deepEqual([exposures(rows[0]), stats.total.masks], [["leaked"], 0]);
    assert.deepEqual(
      stats.leaks.map(({ call }) => call),
      [rows[0].invocation_id],
    );
    for (const filter of [{ leaked: true }, { masked: true }]) assert.equal(timeline.rows(filter).total, 1);
    assert.ok(!JSON.stringify(journal.read()).includes(token));
  }
});

test("an error that quotes a mask is no leak", async () => {
  const { send, bash, read } = await session();
  const [mask] = /\[REDACTED.*?\]/.exec((await bash("env", `KEY=${token}`)).stdout);
  await send("failure-read-missing", { tool_name: "Edit", error: `String to replace not found.\nString: KEY=${mask}` });
  await send("failure-mcp-is-error", { error: "refused [REDACTED:github-token]" });
  const { rows, stats } = read();
  assert.deepEqual([rows.map(exposures), stats.leaks], [[["masked"], [], []], []]);
});

test("a credential in arguments or a prompt is one that the model has", async () => {
  const { send, bash, read, journal } = await session();
  await send("user-prompt-submit", { prompt: `use ${fakeToken()}` });
  await bash(`curl -H "Authorization: token ${token}" localhost`, "ok");
  assert.deepEqual(exposures(read().rows[0]), ["known"]);
  const prompt = journal.read().records.filter(({ type, secrets }) => type !== "event" && secrets);
  assert.ok(prompt.length > 0 && prompt.every((record) => !exposures(record).includes("masked")));
});

test("a fetch costs what the model got of it, and what stands beside it is compressed", async () => {
  const { weir, bash, read } = await session();
  const alias = await weir.put(serviceLog(300));
  await bash(`toolweir get ${alias} | grep x || exit 2`, "one line\n");
  assert.ok(read().stats.total.tokens_fetched <= 5);

  const part = serviceLog(4);
  const { stdout } = await bash(
    `toolweir get ${alias} --lines 1-4 && make`,
    part + serviceLog(400).replaceAll("GET", "PUT"),
  );
  assert.ok(stdout.startsWith(part) && stdout.length < 3000, stdout);
  const { tokens_fetched, tokens_saved } = read().stats.total;
  assert.ok(tokens_fetched < 2 * weir.estimateTokens(part) && tokens_saved > 1000);
});

test("so it does in a failing command that no prefix has filtered", async () => {
  const { weir, send, read } = await session();
  const command = `toolweir get ${await weir.put(serviceLog(300))} | head -2; make; exit 1`;
  const error = `Exit code 1\n${serviceLog(2)}${serviceLog(100).replaceAll("GET", "PUT")}`;
  await send("failure-bash", { tool_input: { command }, error });
  assert.equal(read().stats.total.tokens_fetched, weir.estimateTokens(serviceLog(2)));
});

test("a call through the proxy counts once behind a hook, and an error that it masks is no leak", async (t) => {
  const home = scratch();
  const answers = [
    { result: { content: [{ type: "text", text: serviceLog(300) }] } },
    { error: { code: 1, message: `bad ${token}` } },
  ];
  const server = `require("readline").createInterface(process.stdin).on("line", (line) => {
    const { id } = JSON.parse(line);
    console.log(JSON.stringify({ jsonrpc: "2.0", id, ...JSON.parse(process.argv[1])[id] }));
  })`;
  const words = [CLI, "proxy", "--", process.execPath, "-e", server, JSON.stringify(answers)];
  const proxy = spawn(process.execPath, words, { env: isolated(home), cwd: home, stdio: ["pipe", "pipe", 2] });
  t.after(() => proxy.kill());
  const lines = createInterface(proxy.stdout)[Symbol.asyncIterator]();
  for (const [id, name] of ["logs", "login"].entries()) {
    proxy.stdin.write(
      `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: {} } })}\n`,
    );
    const { result, error } = JSON.parse((await lines.next()).value);
    const event = result
      ? { ...hookEvent("post-mcp-text"), tool_response: result.content }
      : { ...hookEvent("failure-mcp-is-error"), error: error.message };
    cli(["hook"], { home, input: JSON.stringify({ ...event, tool_name: `mcp__demo__${name}`, tool_input: {} }) });
  }
  const { calls, failed, masks, leaks, tokens_saved } = JSON.parse(cli(["stats", "--json"], { home }).stdout);
  assert.deepEqual([calls, failed, masks, leaks], [2, 1, 1, []]);
  assert.ok(tokens_saved > 5000);
});

test("run and get behind the hook count once, and the original is the command's own", async () => {
  const home = scratch();
  const native = (words, input) =>
    spawnSync(NATIVE, words, { env: isolated(home), cwd: home, input, encoding: "utf8" });
  const behindHook = (command, stdout) => {
    const call = { tool_use_id: command, tool_input: { command }, tool_response: { stdout, stderr: "" } };
    native(["hook"], JSON.stringify({ ...hookEvent("post-bash-small"), ...call }));
  };
  // The user takes a while to approve the call, which its duration leaves out.
  const asked = { tool_use_id: "toolweir run -- make", tool_input: { command: "toolweir run -- make" } };
  native(["hook"], JSON.stringify({ ...hookEvent("pre-bash"), ...asked }));
  await sleep(300);
  const { stdout } = native(["run", "--", "sh", "-c", 'printf %s "$0"', serviceLog(300)]);
  behindHook("toolweir run -- make", stdout);
  const [, alias] = /get (\d+)/.exec(stdout);
  native(["get", alias]);
  behindHook(`toolweir get ${alias} | grep x || exit 2`, "one line\n");

  const weir = await createWeir();
  const stats = JSON.parse(cli(["stats", "--json"], { home }).stdout);
  assert.deepEqual([stats.calls, stats.tokens_before], [2, weir.estimateTokens(serviceLog(300))]);
  assert.ok(stats.tokens_fetched <= 5);
  const timeline = weir.timeline();
  timeline.add(fileJournal(join(home, "journal")).read().records);
  assert.equal(String(timeline.rows({}).rows[0].report.alias), alias);
});

test("stderr and a result of unknown shape have their tokens and their text", async () => {
  const { send, bash, read } = await session();
  await bash("make", "", "warning: the cache is cold");
  assert.match(read().last.received, /the cache is cold/);
  const results = [{ title: "Weirs of the north", url: "https://example.com/weirs" }];
  await send("post-glob", { tool_name: "WebSearch", tool_response: { query: "weirs", results } });
  assert.match(read().last.received, /Weirs of the north/);
  for (const { report } of read().rows) assert.ok(report.tokens_before > 0 && report.tokens_after > 0);
});

test("each text of a result has its own original, and a read its first line", async () => {
  const { weir, send, read } = await session();
  const texts = [serviceLog(300), serviceLog(400).replaceAll("GET", "PUT")];
  await send("post-mcp-text", { tool_response: texts.map((text) => ({ type: "text", text })) });
  assert.deepEqual(await Promise.all(read().last.parts.map(({ alias }) => weir.get(alias))), texts);
  await send("post-read-offset");
  assert.equal(read().last.parts[0].first_line, hookEvent("post-read-offset").tool_response.file.startLine);
});

test("a result that comes after the next prompt puts its call right", async () => {
  const { send, read } = await session();
  await send("user-prompt-submit");
  await send("pre-bash", { tool_use_id: "slow" });
  await send("user-prompt-submit", { prompt_id: "next" });
  await send("post-bash-small", { tool_use_id: "slow" });
  assert.deepEqual(
    read().rows.map(({ state }) => state),
    ["succeeded"],
  );
});

test("a subagent's denied call does not stay running", async () => {
  const { send, read } = await session();
  const { agent_id, agent_type } = hookEvent("post-bash-in-subagent");
  const { tool_name, tool_input, tool_response } = hookEvent("post-agent");
  await send("pre-bash", { tool_use_id: "agent", tool_name, tool_input });
  await send("pre-bash", { agent_id, agent_type });
  await send("post-agent", { tool_use_id: "agent", tool_response: { ...tool_response, agentId: agent_id } });
  assert.deepEqual(
    read().rows.map(({ state }) => state),
    ["succeeded", "cancelled"],
  );
});

test("a call is on its own local day, on either side of a clock change", async () => {
  const [{ bash, journal }, home] = [await session(), scratch()];
  const lateEvenings = ["2026-01-15T23:30:00+01:00", "2026-07-15T00:30:00+02:00"];
  for (const at of lateEvenings) await bash(`echo ${at}`, "ok");
  const moved = journal.read().records.filter(({ event }) => event);
  for (const [n, record] of moved.entries()) {
    record.at = record.event.observed_at = Date.parse(lateEvenings[n >> 1]);
    delete record.seq;
  }
  fileJournal(join(home, "journal")).append(moved.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const { by_day } = JSON.parse(cli(["stats", "--json"], { home, env: { TZ: "Europe/Berlin" } }).stdout);
  assert.deepEqual(Object.keys(by_day), ["2026-01-15", "2026-07-15"]);
});

test("totals by project, agent and command, and a bill that follows its stated prices", async () => {
  const { bash, read } = await session();
  await bash("docker logs api", serviceLog(300));
  await bash("git status", "clean");
  const { total, by_project, by_agent, by_command, bill } = read().stats;
  const keys = (groups) => groups.map(({ key }) => key).sort();
  assert.deepEqual([by_project, by_agent, by_command].map(keys), [
    ["/home/dev/app"],
    ["claude"],
    ["docker logs", "git status"],
  ]);
  assert.equal(bill.saved, Math.floor(total.tokens_saved * (1.25 + 0.1)));
  assert.equal(bill.net, bill.saved - Math.floor(250 * (1.25 + 0.1)));
});
