// `toolweir serve` while large bodies arrive: its memory, and what becomes of a small request's time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { serve, serviceLog } from "../tests/support/index.mjs";
import { timed } from "./lib/measure.mjs";
import { postCompress } from "./lib/post.mjs";

const UPLOADER = fileURLToPath(new URL("lib/uploader.mjs", import.meta.url));
const SMALL = JSON.stringify({ content: serviceLog(20) });
const [IDLE_MS, PAUSE_MS] = [5000, 5];

/**
 * The p99 of small requests, one after the other until `end` has come.
 * @param {string} url
 * @param {Promise<unknown>} end
 */
async function p99Until(url, end) {
  let hasEnded = false;
  void end.then(() => {
    hasEnded = true;
  });
  const times = [];
  for (; !hasEnded; await sleep(PAUSE_MS)) times.push(await timed(() => postCompress(url, SMALL)));
  return times.sort((a, b) => a - b)[Math.floor(times.length * 0.99)] ?? Number.NaN;
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  for (const [kind, name] of [
    ["stalled", "40 stalled uploads of 30 MB"],
    ["whole", "8 bodies of 30 MB, each sent until it is taken"],
  ]) {
    const { url, child } = await serve();
    await p99Until(url, sleep(IDLE_MS));
    const idle = await p99Until(url, sleep(IDLE_MS));
    const uploader = spawn(process.execPath, [UPLOADER, String(kind), url], { stdio: ["ignore", "pipe", "inherit"] });
    await once(uploader.stdout, "data");
    const loaded = await p99Until(url, once(uploader, "exit"));
    if (uploader.exitCode !== 0) throw new Error("the uploads failed");
    const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]);
    child.kill();
    const times = `p99 ${loaded.toFixed(1)} ms, ${(loaded / idle).toFixed(1)}x the idle ${idle.toFixed(1)} ms`;
    report(String(name), `peak ${((peakKiB * 1024) / 1e6).toFixed(0)} MB, ${times}`);
  }
}
