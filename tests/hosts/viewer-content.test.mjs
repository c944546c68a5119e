// Every kind of content is shown, and hostile text in any of them stays text.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { createWeir } from "toolweir";
import { servePage } from "../support/chromium.mjs";
import { serve } from "../support/index.mjs";
import { assertAccessible, commandEvent, importFiles, PAGE, region, row, tab, useBrowser } from "../support/viewer.mjs";

const open = useBrowser();
const activity = (await createWeir()).activity();

function callEvents(operation, { blocks, ...details }) {
  const call = activity.invocation();
  return [
    activity.startEvent(call, { operation, ...details }),
    ...(blocks ? [activity.contentEvent(call, { operation }, blocks)] : []),
    activity.terminalEvent(call, { operation, outcome: "succeeded", ...details }),
  ];
}

test("each kind of block is shown as that kind, and a dropped diff body as dropped", async () => {
  const blocks = [
    { type: "heading", text: "Results" },
    { type: "text", text: "Plain *text*" },
    { type: "markdown", text: "Some **bold** and `a < b`\n\n- [x] one\n- [the manual](https://example.com/manual)" },
    { type: "code", language: "js", text: "let one = 1;" },
    { type: "diff", text: "@@ -1 +1 @@\n-old\n+new\n" },
    { type: "table", columns: ["suite", "state"], rows: [["cart", "green"], ["short"]] },
  ];
  const huge = Array.from({ length: 9000 }, (_, n) => `line number ${n} of a generated file\n`).join("");
  const changes = [
    { path: "small.txt", before: "a\n", after: "b\n" },
    { path: "huge.txt", after: huge },
  ];
  const events = [...callEvents("report", { blocks }), ...callEvents("patch", { presenter: "patch", changes })];
  const { url } = await serve();
  assert.equal((await fetch(`${url}/v1/events`, { method: "POST", body: JSON.stringify(events) })).status, 200);

  const page = await open(url);
  await row(page, "report").click();
  const content = region(page, "Content");
  await content.getByRole("heading", { name: "Results" }).waitFor();
  const shown = { ".prose": "Plain *text*", strong: "bold", code: "a < b", ".addition": "+new", ".deletion": "-old" };
  for (const [selector, text] of Object.entries(shown)) assert.equal(await content.locator(selector).innerText(), text);
  assert.match(await content.locator("pre").innerText(), /let one = 1;/);
  assert.deepEqual(await content.getByRole("cell").allInnerTexts(), ["cart", "green", "short", ""]);
  assert.equal(await content.getByRole("link").getAttribute("rel"), "noopener noreferrer");
  await assertAccessible(page, "content blocks");

  await row(page, "patch").click();
  await page.locator(".file", { hasText: "small.txt" }).locator(".addition", { hasText: "+b" }).waitFor();
  assert.match(await page.locator(".file", { hasText: "huge.txt" }).innerText(), /\+9000.*was dropped/s);
});

test("markup in output, Markdown, labels and names does nothing and requests nothing, even with no policy", async () => {
  const requested = [];
  const elsewhere = createServer((request, response) => response.end(String(requested.push(request.url))));
  await once(elsewhere.listen(0, "127.0.0.1").unref(), "listening");
  const remote = `http://127.0.0.1:${elsewhere.address().port}`;
  const markup = `<script>ran=1</script><img src=${remote}/a onerror=ran=1><svg onload=ran=1><a href=javascript:ran=1>x</a>`;
  const markdown = [
    markup,
    `![picture](${remote}/b) [click](javascript:ran=1) [data](data:text/html,x) [near](/get?id=1) <javascript:ran=1>`,
    `<style>@import "${remote}/c";</style><iframe src="${remote}/d"></iframe><form><input autofocus onfocus=ran=1>`,
    `a <pre> b <img src=${remote}/e onerror=ran=1 </pre> [title](<javascript:x> "\\" onmouseover=ran=1")`,
  ].join("\n\n");
  const blocks = [
    ...["heading", "text", "markdown", "diff"].map((type) => ({ type, text: markdown })),
    { type: "markdown", text: ">".repeat(16_000) },
    { type: "code", text: markup, language: markup },
    { type: "table", columns: [markup], rows: [[markup]] },
  ];
  const formats = { summaryFormat: "markdown", resultFormat: "markdown" };
  const changes = [{ path: markup, after: markup }];
  const details = { blocks, changes, label: markup, args: { [markup]: markup }, result: markdown, ...formats };
  const records = callEvents(`posted ${markup}`, details).map((event) => ({ v: 1, type: "event", at: 1, event }));
  const sent = { v: 3, type: "context", at: 1, session: markup, message: `<context>\n${markup}\n</context>` };
  const turn = (hook_event_name) => ({
    hook_event_name,
    session_id: markup,
    prompt: markup,
    last_assistant_message: markdown,
  });
  const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
  const file =
    lines([...records, sent, turn("UserPromptSubmit")]) +
    commandEvent(`hooked ${markup}`, `${markdown}\n\u202e\x1b]8;;${remote}\x07`, { session_id: markup }) +
    lines([turn("Stop")]);

  const unguarded = readFileSync(PAGE, "utf8").replace(/<meta http-equiv="Content-Security-Policy".*/, "");
  const page = await open(await servePage({ "/": unguarded }));
  page.context().on("request", (request) => request.url().startsWith("blob:") || requested.push(request.url()));
  async function assertInert(place) {
    await place.getByText("<script>ran=1</script>").first().waitFor();
    const live = await page.locator("#app").evaluate((app) => {
      const isLive = (element) =>
        element.matches("script, img, style, iframe, form, a[href]:not([href^='#'], [href^='http:'])") ||
        element.getAttributeNames().some((name) => name.startsWith("on"));
      return [...app.querySelectorAll("*")].filter(isLive).map((element) => element.outerHTML);
    });
    assert.deepEqual(live, []);
  }

  await importFiles(page, { "<script>ran=1<\u2215script><img src=x onerror=ran=1>": file });
  await row(page, "posted").click();
  for (const [name, place] of [["Changes"], ["Content"], ["Output", "Result"], ["Arguments"]]) {
    await tab(page, name).click();
    await assertInert(region(page, place ?? name));
  }
  await row(page, "hooked").click();
  await tab(page, "Output").click();
  await assertInert(region(page, "What the model received"));
  assert.doesNotMatch(await region(page, "Original, masked").innerText(), /\u202e/);
  await row(page, "Turn 1").click();
  await assertInert(region(page, "Prompt and answer"));
  await tab(page, "Savings").click();
  await assertInert(region(page, "Savings"));
  await tab(page, "Context").click();
  await assertInert(region(page, "Last block sent"));
  await tab(page, "Try it").click();
  await page.getByLabel("Tool output").fill(markdown);
  await assertInert(region(page, "What the model received"));
  assert.deepEqual([requested, await page.evaluate(() => globalThis.ran)], [[], undefined]);
});
