// Opens the viewer in Chromium, and does to it what a user does.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { launchChromium, servePage } from "./chromium.mjs";
import { ROOT } from "./index.mjs";

export const PAGE = join(ROOT, "dist/www/index.html");
export const SESSION = readFileSync(join(ROOT, "tests/host/events/session.ndjson"), "utf8");

/** The viewer in a folder of a site that has nothing else. */
export async function staticSite() {
  return `${await servePage({ "/some/folder/": readFileSync(PAGE) })}/some/folder/`;
}

/** Gives the function that opens a URL in a fresh profile. An uncaught error or a breach of the policy fails the test. */
export function useBrowser() {
  let browser;
  const problems = [];
  before(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(problems.splice(0), []);
  });
  after(() => browser.close());
  return async (url, options) => {
    const page = await (await browser.newContext({ viewport: { width: 1280, height: 1000 }, ...options })).newPage();
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && problems.push(message.text()));
    // Playwright begins to intercept choosers only some time after the first listener has been added.
    page.on("filechooser", () => {});
    await page.goto(url);
    return page;
  };
}

/** Chooses `{ name: content }` in the file dialog, and gives the notice that follows. */
export async function importFiles(page, files) {
  const dismiss = page.getByLabel("Dismiss");
  if (await dismiss.isVisible()) await dismiss.click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByLabel("Import files").click()]);
  const file = ([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await chooser.setFiles(Object.entries(files).map(file));
  return page.locator(".notice", { hasText: /imported/i }).innerText();
}

export const row = (page, text) => page.getByRole("row").filter({ hasText: text });
export const tab = (page, name) => page.getByRole("tab", { name });
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** Waits for the timeline to count this many calls. */
export const callCount = (page, count) => page.getByText(new RegExp(`^${count} calls? ·`)).waitFor();

export async function exportedText(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByLabel(/^Export/).click()]);
  return readFileSync(await download.path(), "utf8");
}

/** Every value in every one of the origin's databases, as text. */
export function storedText(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const texts = [JSON.stringify([{ ...localStorage }, { ...sessionStorage }])];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const table of database.objectStoreNames) {
        const values = (await done(database.transaction(table).objectStore(table).getAll())).flat();
        for (const value of values) texts.push(value instanceof Blob ? await value.text() : JSON.stringify(value));
      }
      database.close();
    }
    return texts.join("\n");
  });
}

export async function assertAccessible(page, what) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
  assert.deepEqual(found, [], what);
}

/** The event for a command that has ended. */
export function commandEvent(command, stdout, more) {
  const call = { tool_name: "Bash", tool_use_id: command, tool_input: { command }, duration_ms: 40 };
  const event = { hook_event_name: "PostToolUse", session_id: "one", ...call, tool_response: { stdout }, ...more };
  return `${JSON.stringify(event)}\n`;
}
