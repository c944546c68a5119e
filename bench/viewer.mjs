// The viewer in Chromium: frame times while 50,000 calls scroll by, and the main thread during a 10 MB paste.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/support/chromium.mjs";
import { ROOT, scratch, serviceLog } from "../tests/support/index.mjs";
import { timed } from "./lib/measure.mjs";

/** @typedef {import("./main.mjs").Bench["report"]} Report */
/** @typedef {import("playwright-core").Page} Page */

const CALLS = 50_000;
const CALLS_PER_TURN = 25;
const CALLS_PER_SESSION = 1000;
const FRAMES = 300;
const PASTE_BYTES = 10_000_000;

function hookEvents() {
  const event = (/** @type {number} */ n) => ({
    hook_event_name: "PostToolUse",
    session_id: `${Math.floor(n / CALLS_PER_SESSION)}-session`,
    prompt_id: `turn-${Math.floor(n / CALLS_PER_TURN)}`,
    tool_name: "Bash",
    tool_use_id: `call-${n}`,
    tool_input: { command: `make part-${n}` },
    tool_response: { stdout: serviceLog(3) },
    duration_ms: (n * 37) % 900,
  });
  return Array.from({ length: CALLS }, (_, n) => JSON.stringify(event(n))).join("\n");
}

/** @param {() => unknown} work */
const took = async (work) => `${Math.round(await timed(work))} ms`;

/**
 * Gives a function that tells how many milliseconds of CPU the main thread has used since it was last called.
 * @param {Page} page
 */
async function cpuMeter(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  let last = 0;
  return async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const before = last;
    last = 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? Number.NaN);
    return last - before;
  };
}

/**
 * Runs in the page. Scrolls by `step` pixels each frame, and gives the frames' lengths and how many had an empty row.
 * @param {Element} tree
 * @param {{ step: number, frames: number }} plan
 */
async function scroll(tree, { step, frames }) {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const isInView = (/** @type {Element} */ row) =>
    Math.abs(row.getBoundingClientRect().top - innerHeight / 2) < innerHeight / 2;
  tree.scrollTop = 0;
  await new Promise((resolve) => setTimeout(resolve, 500));
  const lengths = [];
  let [blank, last] = [0, await nextFrame()];
  while (lengths.length < frames) {
    tree.scrollTop += step;
    const now = await nextFrame();
    lengths.push(now - last);
    last = now;
    blank += Number([...tree.querySelectorAll(".waiting")].some(isInView));
  }
  return { lengths: lengths.sort((one, other) => one - other), blank };
}

/**
 * @param {Page} page
 * @param {Report} report
 */
async function measureCalls(page, report) {
  const file = join(scratch(), "events.ndjson");
  writeFileSync(file, hookEvents());
  const loaded = () => page.getByText(`${CALLS.toLocaleString("en")} calls ·`).waitFor();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByLabel("Import files").click()]);
  report("50,000 calls: import of their hook events", await took(() => chooser.setFiles(file).then(loaded)));
  report("50,000 calls: reload", await took(() => page.reload().then(loaded)));

  const tree = page.getByRole("treegrid");
  const cpu = await cpuMeter(page);
  const height = await tree.evaluate((element) => element.scrollHeight);
  for (const [name, step] of Object.entries({ "100 px a frame": 100, "end to end in 5 s": height / FRAMES })) {
    await cpu();
    const { lengths, blank } = await tree.evaluate(scroll, { step, frames: FRAMES });
    const at = (/** @type {number} */ share) => lengths[Math.floor(share * (FRAMES - 1))]?.toFixed(1);
    report(`scrolling ${name}: frame, median / p95 / longest`, `${at(0.5)} / ${at(0.95)} / ${at(1)} ms`);
    report(`scrolling ${name}: main-thread CPU a frame`, `${((await cpu()) / FRAMES).toFixed(1)} ms`);
    report(`scrolling ${name}: frames with an empty row`, `${blank} of ${FRAMES}`);
  }
  const found = () => page.getByText(/^1 call ·/).waitFor();
  report("50,000 calls: search", await took(() => page.getByRole("searchbox").fill("part-49999").then(found)));
}

/**
 * @param {Page} page
 * @param {Report} report
 */
async function measurePaste(page, report) {
  await page.getByRole("tab", { name: "Try it" }).click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), serviceLog(200_000).slice(0, PASTE_BYTES));
  const tasks = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const lengths = [];
    const observer = new PerformanceObserver((list) => lengths.push(...list.getEntries().map((task) => task.duration)));
    observer.observe({ type: "longtask" });
    return lengths;
  });
  const cpu = await cpuMeter(page);
  await cpu();
  const shown = () => page.locator("button.marker").first().waitFor();
  report(
    "10 MB paste: until the result",
    await took(() => page.getByLabel("Tool output").press("Control+v").then(shown)),
  );
  await page.waitForTimeout(500);
  const longest = Math.max(0, ...(await tasks.jsonValue()));
  report("10 MB paste: longest main-thread task", longest ? `${longest} ms` : "under 50 ms");
  report("10 MB paste: main-thread CPU in all", `${Math.round(await cpu())} ms`);
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const browser = await launchChromium();
  try {
    for (const measure of [measureCalls, measurePaste]) {
      const permissions = ["clipboard-read", "clipboard-write"];
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, permissions });
      page.setDefaultTimeout(600_000);
      await page.goto(pathToFileURL(join(ROOT, "dist/www/index.html")).href);
      await measure(page, report);
      await page.close();
    }
  } finally {
    await browser.close();
  }
}
