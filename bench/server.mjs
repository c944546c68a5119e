// `toolweir serve` under load from this process: 64 connections on loopback, each request different from all before.
// BENCH_SECONDS shortens it for a try.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { promisify } from "node:util";
import { sample, serve } from "../tests/support/index.mjs";

const CONNECTIONS = 64;
const SECONDS = Number(process.env.BENCH_SECONDS ?? 60);
const MEMORY_SAMPLES = 6;
const TIMEOUT_MS = 10_000;

/** Each sample's request, cut where a counter goes in. */
function requestStarts() {
  /** @type {{ file: string }[]} */
  const manifest = JSON.parse(sample("manifest.json"));
  return manifest.map(({ file }) => Buffer.from(JSON.stringify({ content: sample(file) }).slice(0, -'"}'.length)));
}

/**
 * Spaces and tabs that spell a number, so that the content is new and still of its kind.
 * @param {number} count
 */
const requestEnd = (count) => Buffer.from(`${count.toString(2).replaceAll("0", " ").replaceAll("1", "\\t")}"}`);

/**
 * @param {string} url
 * @param {Agent} agent
 * @param {Buffer} body
 * @returns {Promise<boolean>} Whether the answer was a whole 200.
 */
function post(url, agent, body) {
  return new Promise((resolve) => {
    const outgoing = request(url, { method: "POST", agent, timeout: TIMEOUT_MS }, (reply) => {
      reply.resume().on("close", () => resolve(reply.statusCode === 200 && reply.complete));
    });
    outgoing.on("timeout", () => outgoing.destroy()).on("error", () => resolve(false));
    outgoing.end(body);
  });
}

/** @param {number | undefined} pid */
async function residentMiB(pid) {
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)]);
  return Math.round(Number(stdout) / 1024);
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const { url, child } = await serve();
  const [starts, agent] = [requestStarts(), new Agent({ keepAlive: true, maxSockets: CONNECTIONS })];
  /** @type {number[]} */
  const times = [];
  /** @type {Promise<number>[]} */
  const memory = [];
  let [sent, bytes, errors] = [0, 0, 0];
  const began = performance.now();

  async function connection() {
    while (performance.now() - began < SECONDS * 1000) {
      const body = Buffer.concat([starts[sent % starts.length] ?? Buffer.of(), requestEnd(sent++)]);
      const sentAt = performance.now();
      if (!(await post(`${url}/v1/compress`, agent, body))) errors++;
      times.push(performance.now() - sentAt);
      bytes += body.length;
    }
  }

  const sampler = setInterval(() => memory.push(residentMiB(child.pid)), (SECONDS * 1000) / MEMORY_SAMPLES);
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  const seconds = (performance.now() - began) / 1000;
  clearInterval(sampler);
  const resident = await Promise.all(memory);
  agent.destroy();
  child.ref();
  if (child.kill()) await once(child, "exit");

  times.sort((a, b) => a - b);
  const percentile = (/** @type {number} */ share) => times[Math.floor(times.length * share)]?.toFixed(0);
  report(`${CONNECTIONS} connections for ${SECONDS} s: errors`, `${errors} of ${sent}`);
  report("requests a second", `${(sent / seconds).toFixed(0)} (${(bytes / seconds / 1e6).toFixed(1)} MB/s)`);
  report("latency, median and p99", `${percentile(0.5)} ms, ${percentile(0.99)} ms`);
  report(`resident memory every ${SECONDS / MEMORY_SAMPLES} s`, `${resident.join(", ")} MiB`);
}
