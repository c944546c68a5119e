// The file store on a small disk of the test's own: a tmpfs in a mount namespace that ends with the process.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { ROOT, scratch } from "../support/index.mjs";

const PRELUDE = `
  import assert from "node:assert/strict";
  import { execFileSync } from "node:child_process";
  import fs from "node:fs";
  import { createWeir, fileStore } from "toolweir/node";
  import { cli, fakeToken, serviceLog } from "./tests/support/index.mjs";
  const disk = process.argv[1];
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=512k", "tmpfs", disk]);
  const weir = await createWeir({ store: fileStore(disk + "/store") });
  const compress = (lines) => weir.compress(serviceLog(lines), { maxTokens: 200 });
  const files = () => fs.readdirSync(disk + "/store/v1").map((name) => disk + "/store/v1/" + name);
  const fill = () => assert.throws(() => fs.writeFileSync(disk + "/fill", Buffer.alloc(1 << 20)), { code: "ENOSPC" });
  const { alias } = await compress(2000);

  async function checkThatItOnlyReads() {
    const result = await compress(1000);
    assert.deepEqual([result.lossless, result.alias], [true, null]);
    await assert.rejects(weir.put(serviceLog(1000)), { code: "store_failed" });
    assert.equal(await weir.get(alias), serviceLog(2000));
    assert.ok(!files().some((path) => path.endsWith(".tmp")));
    const token = fakeToken();
    const { status, stdout } = cli(["compress"], { home: disk, input: serviceLog(1000) + token });
    assert.ok(status === 0 && stdout.includes("/orders/1500 ") && !stdout.includes(token));
  }`;

function onOwnDisk(steps) {
  const script = `${PRELUDE}; ${steps}; console.log("done");`;
  const words = ["--map-root-user", "--mount", process.execPath, "--input-type=module", "-e", script, scratch()];
  assert.equal(execFileSync("unshare", words, { cwd: ROOT, encoding: "utf8" }), "done\n");
}

test("a full disk gives lossless steps, and aliases again once there is room", () =>
  onOwnDisk(`
    fill();
    await checkThatItOnlyReads();
    fs.rmSync(disk + "/fill");
    assert.equal(await weir.get((await compress(1000)).alias), serviceLog(1000))`));

test("on a full disk, expired entries make room", () =>
  onOwnDisk(`
    fill();
    for (const path of files()) fs.utimesSync(path, 1, 1);
    assert.equal(await weir.get((await compress(1000)).alias), serviceLog(1000))`));

test("a read-only disk gives lossless steps, serves what it has, and not what has expired", () =>
  onOwnDisk(`
    const expired = await weir.put("expired");
    fs.utimesSync(disk + "/store/v1/" + expired, 1, 1);
    execFileSync("mount", ["-o", "remount,ro,bind", disk]);
    await checkThatItOnlyReads();
    assert.equal(await weir.get(expired), undefined)`));
