// The example hosts of the component, run as a user runs them.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { constants, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { createWeir } from "toolweir";
import { blocks } from "../support/docs.mjs";
import { cli, fakeToken, isolated, sample, scratch, serviceLog } from "../support/index.mjs";
import { CACHE_ENV, COMPONENT, python, rustHost } from "../support/wasmtime.mjs";

const WITHHELD = "[toolweir withheld this output: it could not be checked for credentials]";

const program = rustHost("toolweir-host");

const weir = await createWeir();
const log = serviceLog(400);
const { alias, compressed } = await weir.compress(log);

function saved(content) {
  const path = join(scratch(), "input");
  writeFileSync(path, content);
  return path;
}

async function host(words, home = scratch()) {
  const options = { cwd: home, env: isolated(home, CACHE_ENV), maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(program, words, options)).stdout;
}

describe("the Rust host", () => {
  test("prints exactly what the package gives, and keeps originals for their owner alone", async () => {
    const odd = [`\ufeffé\r\n${fakeToken()}\r\n`, Buffer.from([0x61, 0xff, 0xe2, 0x82, 0x0a]), ""];
    const inputs = [...JSON.parse(sample("manifest.json")).map(({ file }) => sample(file)), ...odd, log, log];
    const expected = await Promise.all(inputs.map((input) => weir.compress(input.toString())));
    const home = scratch();
    assert.equal(await host(inputs.map(saved), home), expected.map((result) => result.compressed).join(""));

    const root = join(home, "store/v1");
    const aliases = new Set(expected.filter((result) => result.alias).map((result) => String(result.alias)));
    assert.deepEqual(new Set(readdirSync(root)), aliases);
    const modes = [join(root, ".."), root, join(root, String(alias))].map((path) => statSync(path).mode & 0o777);
    assert.deepEqual(modes, [0o700, 0o700, 0o600]);
    assert.equal(cli(["get", String(alias)], { home }).stdout, log);
    const part = await host(["--get", String(alias), "--lines", "5-40", "--grep", "/1020"], home);
    assert.equal(part, await weir.get(alias, { lines: "5-40", grep: "/1020" }));
  });

  test("withholds the one output that runs out of memory, and loses nothing without a store", async () => {
    const words = ["--memory-mib", "16", "--store", saved("a file, not a folder")];
    const { compressed: lossless } = await weir.compress(log, { lossless: true });
    assert.equal(await host([...words, saved(log.repeat(1000)), saved(log)]), WITHHELD + lossless);
  });

  test("withholds the one output that misses its deadline", async () => {
    // A named pipe where the original belongs holds the call up for as long as the test likes.
    const [home, slow] = [scratch(), serviceLog(300)];
    const slowAlias = cli(["compress", "--json"], { home, input: slow }).stdout.match(/"alias": ?(\d+)/)[1];
    const pipe = join(home, "store/v1", slowAlias);
    rmSync(pipe);
    execFileSync("mkfifo", [pipe]);
    const printed = host(["--deadline-ms", "1000", saved(slow), saved(log)], home);
    let writer;
    while (!writer) {
      assert.equal(await Promise.race([printed, sleep(50)]), undefined, "the host never read the pipe");
      writer = await open(pipe, constants.O_WRONLY | constants.O_NONBLOCK).catch(() => undefined);
    }
    await sleep(3000);
    await writer.close();
    assert.equal(await printed, WITHHELD + compressed);
  });

  test("says what is wrong", async () => {
    await assert.rejects(host([saved("a".repeat(2 ** 25 + 9))]), {
      code: 1,
      stdout: "",
      stderr: /larger than the limit/,
    });
    await assert.rejects(host([]), { stderr: /usage/ });
  });
});

test("the program in the component's manual runs", () => {
  const words = ["-c", blocks("docs/component.md", "python")[0], COMPONENT];
  assert.equal(execFileSync(python(), words, { encoding: "utf8" }), "DB_PASSWORD=[REDACTED:password]\n");
});
