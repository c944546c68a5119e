// What the viewer says of credentials, and of one call.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, fakePassword, fakeToken, hookEvent, serve, serviceLog } from "../support/index.mjs";
import { callCount, commandEvent, region, row, tab, useBrowser } from "../support/viewer.mjs";

const open = useBrowser();

async function viewing(events, env) {
  const { url, home } = await serve({ env });
  for (const input of events) assert.equal(cli(["hook"], { home, input, env }).status, 0);
  return open(url);
}

const event = (name, more) => JSON.stringify({ ...hookEvent(name), session_id: "one", ...more });
const failure = (id, error) => event("failure-mcp-is-error", { tool_use_id: id, tool_name: `mcp__demo__${id}`, error });

test("a leak has a count, a filter, a warning and an entry, and a quoted mask has none", async () => {
  const [leaked, kept] = [fakeToken(), fakeToken()];
  const page = await viewing([
    commandEvent("env", `ONE=${leaked}\nTWO=${kept}\n`),
    failure("quoting", "refused [REDACTED:github-token]"),
    failure("leaking", `refused ${leaked}`),
    commandEvent(`login ${fakeToken()}`, "ok"),
  ]);
  await row(page, "quoting").click();
  await region(page, "What the model received").waitFor();
  assert.equal(await page.locator(".dropped").count(), 0);
  await row(page, "login").click();
  await page.getByText("Not kept from the model").waitFor();
  await page.getByRole("checkbox", { name: "Leaked" }).check();
  await callCount(page, 1);

  await page.getByRole("button", { name: "1 leak", exact: true }).click();
  await page.getByText("1 credential leaked. Rotate it.").waitFor();
  const entries = await page.locator(".secret summary").allInnerTexts();
  assert.equal(entries.length, 3);
  assert.match(entries[0], /^Leaked\s+github\S*#\w{4}\s+Masked 1 time · Leaked 1 time\s+first in .*env/);
  assert.equal(entries.filter((entry) => entry.startsWith("Never leaked")).length, 1);
  await page.getByRole("link", { name: /leaking/ }).click();
  await page.getByText("The model saw this credential").waitFor();
});

test("each text of a result opens its own lines, and a chip names the file's line", async () => {
  const texts = [serviceLog(300), serviceLog(400).replaceAll("GET", "PUT")];
  const read = hookEvent("post-read-offset").tool_response;
  Object.assign(read.file, { content: `first\nKEY=${fakeToken()}`, startLine: 40, numLines: 2 });
  const page = await viewing([
    event("post-mcp-text", { tool_response: texts.map((text) => ({ type: "text", text })) }),
    event("post-read-offset", { tool_response: read }),
  ]);
  await row(page, "demo.text").click();
  await page.getByRole("tablist", { name: "Texts of the result" }).getByRole("tab").last().click();
  const received = region(page, "What the model received");
  await received.getByText("PUT").first().waitFor();
  await received.getByRole("button").first().click();
  assert.match(await received.locator(".omitted").first().innerText(), /PUT/);
  await row(page, "Read").click();
  await page.getByRole("button", { name: /line 41$/ }).waitFor();
});

test("a repeat's marker leads to the earlier call", async () => {
  const listing = Array.from({ length: 40 }, (_, n) => `${fakePassword(6)} stands in row ${n} of the yard\n`).join("");
  const page = await viewing([
    event("session-start"),
    commandEvent("yard list", listing),
    commandEvent("yard list --again", listing),
  ]);
  await row(page, "--again").click();
  await region(page, "What the model received").getByRole("link").click();
  await page.getByRole("row", { selected: true }).filter({ hasText: "yard list", hasNotText: "--again" }).waitFor();
});

test("search finds omitted lines, shown names, long commands, edits, prompts and any capitals; a pane has find", async () => {
  const page = await viewing([
    commandEvent("make logs", serviceLog(300)),
    commandEvent(`echo ${"word ".repeat(800)}tail-end`, "ОШИБКА"),
    event("post-mcp-text"),
    event("post-edit", { tool_input: { ...hookEvent("post-edit").tool_input, new_string: "a rare edit" } }),
    event("user-prompt-submit", { prompt: "Mind the otters", prompt_id: "next" }),
  ]);
  for (const [text, found] of [
    ["/orders/1150", "make logs"],
    ["tail-end", "echo word"],
    ["demo.text", "demo.text"],
    ["ошибка", "echo word"],
    ["a rare edit", "Edit"],
    ["otters", "Mind the otters"],
  ]) {
    await page.getByRole("searchbox").fill("nothing has this");
    await page.getByText("No call matches").waitFor();
    await page.getByRole("searchbox").fill(text);
    await row(page, found).first().waitFor();
  }
  await page.getByRole("searchbox").clear();
  await row(page, "make logs").click();
  await page.getByLabel("Find: Original, masked").fill("/ORDERS/1250");
  await region(page, "Original, masked").locator(".match.current").waitFor();
});

test("Context shows the block of a compaction, and none that was not sent", async () => {
  const events = [
    event("session-start"),
    event("user-prompt-submit"),
    commandEvent("make logs", serviceLog(300)),
    event("session-start", { source: "compact" }),
  ];
  const without = await viewing(events);
  await tab(without, "Context").click();
  await without.getByText("The model was given no").waitFor();

  const page = await viewing(events, { TOOLWEIR_CONTEXT: "on" });
  await tab(page, "Context").click();
  assert.match(await region(page, "Last block sent").innerText(), /make logs/);
  assert.equal(await region(page, "Each block").locator("details").count(), 2);
});
