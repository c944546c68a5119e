// The views, on the recorded example, as a static site.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { cli, fakeToken, sample, serviceLog } from "../support/index.mjs";
import { assertAccessible, callCount, PAGE, region, row, staticSite, tab, useBrowser } from "../support/viewer.mjs";

const open = useBrowser();
const site = await staticSite();

async function example(url = site, options = {}) {
  const page = await open(url, options);
  await page.getByText("toolweir setup claude").waitFor();
  await page.getByRole("button", { name: "Open the recorded example" }).click();
  await callCount(page, 28);
  return page;
}

const selected = (page, text) => page.getByRole("row", { selected: true }).filter({ hasText: text }).waitFor();

test("the page works when it is opened from disk", async () => {
  const page = await example(pathToFileURL(PAGE).href);
  await page.reload();
  await callCount(page, 28);
});

test("search and filters narrow the timeline", async () => {
  const page = await example();
  await page.getByLabel("Failed", { exact: true }).and(page.getByRole("checkbox")).check();
  await callCount(page, 3);
  await page.keyboard.press("/");
  await page.keyboard.type("PYTEST");
  await callCount(page, 1);
  await page.getByRole("combobox", { name: "Tool" }).selectOption({ label: "Read" });
  await page.getByText("No call matches").waitFor();
  await page.getByRole("searchbox").clear();
  await page.getByRole("checkbox", { name: "Failed" }).uncheck();
  await callCount(page, 4);
  await page.getByRole("combobox", { name: "Tool" }).selectOption({ label: "Bash" });
  await page.getByRole("checkbox", { name: "Masked" }).check();
  await callCount(page, 1);
  await row(page, "env | sort").click();
  await page.getByRole("button", { name: /^github\S* line 3$/ }).waitFor();
  assert.equal(await region(page, "What the model received").locator("mark").count(), 2);
});

test("an omission is highlighted, opens on a click, and its call has a link", async () => {
  const page = await example();
  await row(page, "pytest -v tests").click();
  await page.waitForURL(/call=/);
  await page.reload();
  await selected(page, "pytest -v tests");
  await page.getByText(/^Saved \d+%/).waitFor();

  const received = region(page, "What the model received");
  const marker = received.getByRole("button").first();
  const [first, last] = (await marker.innerText()).match(/\d+/g).map(Number);
  const lines = sample("test/pytest-verbose-fail.txt").split("\n");
  const highlighted = await region(page, "Original, masked").locator(".omitted").allTextContents();
  // A long line takes several rows.
  const omitted = lines.slice(first - 1, last).join("");
  assert.equal(highlighted.join("").slice(0, omitted.length), omitted);
  assert.ok(!highlighted.some((line) => line.includes("FAILED")));
  await marker.click();
  assert.equal((await received.locator(".omitted").allTextContents()).join(""), omitted);
  await marker.click();
  assert.equal(await received.locator(".omitted").count(), 0);

  await row(page, "cat inventory/stock.py").click();
  await page.getByText("Not compressed: the model may edit or quote it").waitFor();
  await tab(page, "Arguments").click();
  await page.getByRole("definition").filter({ hasText: "cat inventory/stock.py" }).waitFor();
});

test("the keyboard moves through the tree, folds it, and changes the view", async () => {
  const page = await example();
  await page.getByRole("treegrid").focus();
  const steps = [
    ["ArrowDown", "Session"],
    ["ArrowRight", "Turn 1"],
    ["ArrowDown", "demo.text"],
    ["End", "create_pull_request"],
    ["ArrowLeft", "Turn 3"],
  ];
  for (const [key, expected] of steps) {
    await page.keyboard.press(key);
    await selected(page, expected);
  }
  await region(page, "Turn").getByText("Run the inventory tests").waitFor();
  await page.keyboard.press("ArrowLeft");
  await row(page, "pytest -v -k").waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await region(page, "Turn").waitFor({ state: "detached" });
  await tab(page, "Timeline").press("ArrowRight");
  await page.waitForURL(/view=secrets/);
  await page.keyboard.press("ArrowRight");
  await region(page, "Savings").waitFor();
  await page.waitForURL(/view=savings/);
  await page.goBack();
  await page.goBack();
  await callCount(page, 28);
});

test("savings link to what was left uncompressed, and the context shows what was sent", async () => {
  const page = await example();
  await tab(page, "Savings").click();
  assert.match(await page.getByRole("definition").first().innerText(), /^[\d,]+ \([5-9]\d%\)$/);
  assert.ok((await page.getByRole("figure").getByRole("img").count()) >= 3);
  await page.getByRole("link", { name: "cat inventory/stock.py" }).click();
  await selected(page, "cat inventory/stock.py");
  await tab(page, "Context").click();
  assert.match(await region(page, "Last block sent").innerText(), /^<context>.*<\/context>$/s);
  assert.ok((await region(page, "Each block").locator("details").count()) >= 1);
});

test("Try it gives what the command line gives, carriage returns and their pictures and all", async () => {
  const page = await open(`${site}#view=try`, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByText("your own rules, secrets and filters do not apply here").waitFor();
  const text = `${sample("terminal/tqdm-reindex.txt")}\ntoken ${fakeToken()}\r\nits sign is \u240d here\r\n`;
  for (const input of [text, "a \u240d b\r\nc\r\n"]) {
    await page.evaluate((text) => navigator.clipboard.writeText(text), input);
    await page.getByLabel("Tool output").press("Control+v");
    await page.keyboard.type("done");
    await region(page, "What the model received").getByText("done", { exact: true }).waitFor();
    await page.getByLabel("Copy: What the model received").click();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, cli(["compress"], { input: `${input}done` }).stdout);
    await page.getByRole("button", { name: "Clear" }).click();
  }
});

test("the chart's values are read with the keyboard, and the selected row stays in view under a filter", async () => {
  const page = await example(site, { viewport: { width: 1280, height: 500 } });
  await row(page, "pytest -v tests").click();
  for (const isChecked of [true, false]) {
    await page.getByRole("checkbox", { name: "Failed" }).setChecked(isChecked);
    await callCount(page, isChecked ? 3 : 28);
    await page.waitForFunction(() => {
      const line = document.querySelector("[role=row][aria-selected=true]");
      const { x, y, height } = line?.getBoundingClientRect() ?? { x: -99, y: 0, height: 0 };
      return line?.contains(document.elementFromPoint(x + 50, y + height / 2));
    });
  }
  await tab(page, "Savings").click();
  const bars = page.getByRole("figure").getByRole("img");
  await bars.last().press("Home");
  await page.locator(".reading", { hasText: await bars.first().getAttribute("aria-label") }).waitFor();
  for (const kind of ["day", "tool", "command", "project", "agent"]) {
    await page.getByRole("table", { name: `By ${kind}` }).waitFor();
  }
});

test("a text taller than a browser's tallest box scrolls to its end, and one past the limit is refused", async () => {
  const page = await open(`${site}#view=try`, { permissions: ["clipboard-read", "clipboard-write"] });
  async function paste(unit, times, end) {
    await page.evaluate((args) => navigator.clipboard.writeText(args[0].repeat(args[1]) + args[2]), [unit, times, end]);
    await page.getByLabel("Tool output").press("Control+v");
  }
  await paste("1\n", 1_000_000, "the end");
  const original = region(page, "Original, masked");
  await original.locator(".line").first().waitFor();
  await original.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  const [last, box] = [await original.getByText("the end").boundingBox(), await original.boundingBox()];
  assert.ok(Math.abs(last.y + last.height - box.y - box.height) <= 2);
  await page.getByRole("button", { name: "Clear" }).click();
  await paste("x", 2 ** 25, "y");
  await page.getByText(/Refused: .*larger than the limit/).waitFor();
});

for (const [colorScheme, width] of Object.entries({ light: 1280, dark: 375 })) {
  test(`no view has a serious axe finding or overflows: ${colorScheme}, ${width} pixels wide`, async () => {
    const page = await open(site, { colorScheme, viewport: { width, height: 900 } });
    async function check(what, locator) {
      await locator.first().waitFor();
      await assertAccessible(page, what);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, what);
    }
    await check("the empty page", page.getByText("Connect an agent"));
    await page.getByRole("button", { name: "Open the recorded example" }).click();
    await row(page, "pytest -v tests").click();
    await check("a call", page.locator("button.marker"));
    await page.getByRole("searchbox").fill("edit");
    await row(page, "src/cart.js").filter({ hasText: "Edit" }).click();
    await check("a diff", page.locator(".addition"));
    await tab(page, "Savings").click();
    await check("savings", page.getByRole("figure"));
    const saved = await page.getByRole("columnheader", { name: "Saved" }).first().boundingBox();
    assert.ok(saved.x + saved.width <= width);
    await tab(page, "Secrets").click();
    await check("secrets", page.locator("details"));
    await tab(page, "Context").click();
    await check("context", page.locator("details"));
    await tab(page, "Try it").click();
    await page.getByLabel("Tool output").fill(`${fakeToken()}\n${serviceLog(60)}`);
    await check("try it", page.locator("mark"));
  });
}
