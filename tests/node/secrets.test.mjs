import assert from "node:assert/strict";
import { test } from "node:test";
import { createWeir } from "toolweir";
import { cases } from "../secrets/cases.mjs";
import { cases as moreCases } from "../secrets/more-cases.mjs";
import { cases as rowCases } from "../secrets/rows.mjs";
import { score } from "../secrets/score.mjs";

const weir = await createWeir();
const redact = (text) => weir.redactText(text).text;

for (const [name, all] of [
  ["cases", [1, 2, 3].flatMap((seed) => cases(seed))],
  ["more cases", moreCases(1)],
  ["rows", rowCases(1)],
]) {
  test(`${name}: every secret goes and everything else stays`, async () => {
    assert.deepEqual((await score(all, redact)).failures, []);
  });

  test(`${name}: the line count stays and a second pass changes nothing`, () => {
    for (const { id, text } of all) {
      const once = redact(text);
      assert.equal(once.split("\n").length, text.split("\n").length, id);
      assert.deepEqual(weir.redactText(once), { text: once, findings: [] }, id);
    }
  });
}

test("a stream masks as the whole text does", async () => {
  for (const { id, text } of cases(4).filter(({ secrets }) => secrets.length > 0)) {
    const chunks = text.match(/.{1,23}/gsu);
    let out = "";
    for await (const piece of ReadableStream.from(chunks).pipeThrough(weir.redactStream())) out += piece;
    assert.equal(out, redact(text), id);
  }
});
