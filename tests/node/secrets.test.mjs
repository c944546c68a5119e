import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { createWeir } from "toolweir";
import { cases } from "../secrets/cases.mjs";
import { cases as kindCases } from "../secrets/kinds.mjs";
import { cases as moreCases } from "../secrets/more-cases.mjs";
import { cases as rowCases } from "../secrets/rows.mjs";
import { leaked, score } from "../secrets/score.mjs";

const weir = await createWeir();
const redact = (text) => weir.redactText(text).text;

for (const [name, all] of [
  ["cases", [1, 2, 3].flatMap((seed) => cases(seed))],
  ["more cases", moreCases(1)],
  ["kinds", [1, 2, 3].flatMap((seed) => kindCases(seed))],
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

const inside = (pem) => pem.trim().split("\n").slice(1, -1);

test("a real private key is masked without its markers, and a public one is not", () => {
  for (const [type, options, forms] of [
    ["rsa", { modulusLength: 2048 }, ["pkcs8", "pkcs1"]],
    ["ec", { namedCurve: "P-256" }, ["pkcs8", "sec1"]],
    ["ec", { namedCurve: "P-384" }, ["pkcs8", "sec1"]],
    ["ed25519", {}, ["pkcs8"]],
  ]) {
    const { privateKey, publicKey } = generateKeyPairSync(type, options);
    for (const form of forms) {
      const body = inside(privateKey.export({ type: form, format: "pem" }));
      // A read with an offset starts and ends anywhere.
      const parts = [body, [body.join("")], ...(type === "rsa" ? [body.slice(3, -2), body.slice(-12)] : [])];
      for (const lines of parts) {
        const out = redact(lines.map((line, i) => `${String(i + 2).padStart(6)}\t${line}\n`).join(""));
        assert.ok(!leaked(out, "", lines), `${type} ${form}: ${out}`);
      }
    }
    const open = inside(publicKey.export({ type: "spki", format: "pem" })).join("\n");
    assert.equal(redact(open), open);
  }
});

test("a JSON Web Key is masked in any language's string pieces, and its public members stay", () => {
  const { n, d, p } = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const pieces = (value, quote, joint) =>
    value
      .match(/.{1,60}/g)
      .map((piece) => quote + piece + quote)
      .join(joint);
  for (const text of [
    `key = {\n  "kty": "RSA",\n  "n": "${n}",\n  "d": (\n    ${pieces(d, '"', "\n    ")}\n  ),\n  "p": "${p}",\n}`,
    `const key = {\n  d: ${pieces(d, "'", " +\n    ")},\n  p: '${p}',\n  n: '${n}',\n  kty: 'RSA',\n};`,
    `$key = ['kty' => 'RSA', 'n' => '${n}', 'p' => '${p}', 'd' => ${pieces(d, "'", "\n  . ")}];`,
  ]) {
    const out = redact(text);
    assert.ok(!leaked(out, "", [d, p]) && out.includes(n), out);
  }
});

test("a password is a literal in a dotenv file, a listing or single quotes, whatever it looks like", () => {
  const looks = ["Blue Heron 42", "blue:heron", "$Heron42!", "$uperHeron", "Heron(42", "Heron(42)", "blue.heron.42"];
  looks.push(
    "Blue.Heron",
    "Цапля2024!",
    "青鹭湖边",
    "#Heron42",
    "%Heron42%",
    "/Heron42x",
    "the heron is blue",
    "a;b,c&d42",
  );
  for (const form of ["A=1\nDB_PASSWORD=§\nB=2\n", "export DB_PASSWORD='§'\n", '{"Env":["A=1","DB_PASSWORD=§"]}']) {
    for (const password of looks) {
      assert.equal(redact(form.replace("§", () => password)), form.replace("§", "[REDACTED:password]"));
    }
  }
});
