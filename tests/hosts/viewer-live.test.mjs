// The viewer beside a live agent: a server, and hook processes that append to its journal.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { servePage } from "../support/chromium.mjs";
import { CLI, cli, fakePassword, isolated, scratch, serve, serviceLog } from "../support/index.mjs";
import { callCount, commandEvent, exportedText, region, row, tab, useBrowser } from "../support/viewer.mjs";

const open = useBrowser();

const hook = (home, input) => assert.equal(cli(["hook"], { home, input }).status, 0);
const connection = (page, state) => page.getByLabel("Connection").filter({ hasText: state }).waitFor();

test("calls appear as they happen, and none is lost or doubled across a restart", async () => {
  const { url, home, child } = await serve();
  const page = await open(url);
  await connection(page, "Live");
  await page.getByText("Connect an agent").waitFor();

  hook(home, commandEvent("make logs", "", { hook_event_name: "PreToolUse" }));
  await row(page, "make logs").click();
  await page.getByText("The call is still running.").waitFor();
  hook(home, commandEvent("make logs", serviceLog(300)));
  await region(page, "Original, masked").getByText("/orders/1010").waitFor();

  child.kill("SIGKILL");
  await connection(page, "Reconnecting");
  hook(home, commandEvent("echo while down", "ok"));
  await serve({ home, flags: ["--port", new URL(url).port] });
  await connection(page, "Live");
  hook(home, commandEvent("echo after", "ok"));
  await callCount(page, 3);
  const exported = (await exportedText(page)).trim().split("\n").map(JSON.parse);
  assert.equal(exported.filter((line) => line.event).length, 6);

  await tab(page, "Savings").click();
  const fetched = page.locator(".figures div", { hasText: "Fetched back" }).getByRole("definition");
  assert.equal(await fetched.innerText(), "0", "looking at an original is no fetch by the model");
  cli(["get", String(exported.at(-1).alias), "--lines", "1-5"], { home });
  await fetched.filter({ hasText: /^[1-9]/ }).waitFor();

  cli(["purge"], { home });
  await page.getByText("Records were deleted from the journal").waitFor();
  await page.getByText("Connect an agent").waitFor();
  hook(home, commandEvent("echo anew", "ok"));
  await tab(page, "Timeline").click();
  await callCount(page, 1);
});

test("behind a proxy that holds streams back, under a prefix, it polls", async () => {
  const { url, home } = await serve();
  const proxy = createServer((incoming, outgoing) => {
    const path = incoming.url.replace("/tools", "");
    if (path.startsWith("/events")) return;
    request(url + path, (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers))).end();
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const page = await open(`http://127.0.0.1:${proxy.address().port}/tools/`);
  await connection(page, "Polling");
  hook(home, commandEvent("echo polled", "ok"));
  await row(page, "echo polled").waitFor();
});

test("more tabs than a browser has connections to one host all load, follow and fetch", async () => {
  const { url, home } = await serve();
  const pages = [await open(url)];
  await connection(pages[0], "Live");
  while (pages.length < 8) {
    pages.push(await pages[0].context().newPage());
    await pages.at(-1).goto(url);
    await connection(pages.at(-1), /Live|Polling/);
  }
  hook(home, commandEvent("make logs", serviceLog(300)));
  for (const page of pages) {
    await row(page, "make logs").click();
    await region(page, "Original, masked").getByText("/orders/1010").waitFor();
  }
});

test("an original that was asked for while the server was down comes when it is back", async () => {
  const { url, home, child } = await serve();
  hook(home, commandEvent("make logs", serviceLog(300)));
  const page = await open(url);
  await callCount(page, 1);
  child.kill("SIGKILL");
  await connection(page, "Reconnecting");
  await row(page, "make logs").click();
  await page.getByText("while the server is away").waitFor();
  await serve({ home, flags: ["--port", new URL(url).port] });
  await region(page, "Original, masked").getByText("/orders/1010").waitFor();
});

test("another home behind the same address replaces the calls, with a notice", async () => {
  const [{ url, home, child }, other] = [await serve(), scratch()];
  hook(home, commandEvent("echo old", "ok"));
  for (const word of ["new", "newer"]) hook(other, commandEvent(`echo ${word}`, "ok"));
  const page = await open(url);
  await callCount(page, 1);
  child.kill("SIGKILL");
  await connection(page, "Reconnecting");
  await serve({ home: other, flags: ["--port", new URL(url).port] });
  await page.locator(".notice", { hasText: "replaced" }).waitFor();
  await callCount(page, 2);
  assert.equal(await row(page, "echo old").count(), 0);
});

test("a valid link is loading until its call has come", async () => {
  const { url, home } = await serve();
  hook(home, commandEvent("make logs", serviceLog(300)));
  const page = await open(url);
  await row(page, "make logs").click();
  await page.waitForURL(/call=/);
  await page.addInitScript(() => {
    const note = () => (globalThis.denied ||= document.querySelector("#app")?.textContent.includes("no such call. It"));
    new MutationObserver(note).observe(document, { childList: true, subtree: true, characterData: true });
  });
  await page.reload();
  await region(page, "Original, masked").waitFor();
  assert.equal(await page.evaluate(() => Boolean(globalThis.denied)), false);
});

test("a server's token comes from the address or is asked for, and stays out of links", async () => {
  const token = fakePassword();
  const { url, home } = await serve({ env: { TOOLWEIR_TOKEN: token } });
  hook(home, commandEvent("make logs", serviceLog(300)));
  const linked = await open(`${url}/#token=${token}`);
  await callCount(linked, 1);
  assert.ok(!linked.url().includes(token));
  await linked.reload();
  await row(linked, "make logs").click();
  await region(linked, "Original, masked").waitFor();

  const page = await open(url);
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByText("The server refused that token.").waitFor();
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await callCount(page, 1);
});

test("the page is served with its own strict policy, which also forbids framing", async () => {
  const response = await fetch((await serve()).url);
  const policy = response.headers.get("content-security-policy");
  assert.match(policy, /^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval'; .*frame-ancestors 'none'$/);
  assert.doesNotMatch(policy, /unsafe-inline|'unsafe-eval|\*|https?:/);
  assert.ok((await response.text()).includes(`content="${policy.replace("; frame-ancestors 'none'", "")}"`));
});

/** Runs `toolweir view` with a browser that writes down its address. */
function view(context, port, env) {
  const home = scratch();
  const [browser, note] = [join(home, "browser"), join(home, "opened")];
  writeFileSync(browser, `#!/bin/sh\nprintf %s "$1" > ${note}.part && mv ${note}.part ${note}\n`, { mode: 0o755 });
  const options = { cwd: home, env: isolated(home, { BROWSER: browser, ...env }), stdio: "ignore" };
  const child = spawn(process.execPath, [CLI, "view", "--port", port], options);
  context.after(() => child.kill());
  async function opened() {
    while (!existsSync(note)) await setTimeout(50, undefined, { signal: context.signal });
    return readFileSync(note, "utf8");
  }
  return { opened, exited: once(child, "exit").then(([status]) => status) };
}

test("view starts a server or uses the running one, but no stranger's", { timeout: 60_000 }, async (context) => {
  const address = await view(context, "0").opened();
  await connection(await open(address), "Live");
  const second = view(context, new URL(address).port);
  assert.deepEqual([await second.opened(), await second.exited], [address, 0]);
  assert.notEqual(await view(context, new URL(await servePage({ "/": "other" })).port).exited, 0);

  const token = fakePassword();
  const redirect = await view(context, "0", { TOOLWEIR_TOKEN: token }).opened();
  assert.ok(!redirect.includes(token));
  await connection(await open(redirect), "Live");
});
