// Time over the corpus: in process, served, and the peer's. Sums of per-file medians; every request differs.
import { createWeir } from "toolweir";
import { serve } from "../tests/support/index.mjs";
import { median, samples, sum, timed } from "./lib/measure.mjs";
import { postCompress } from "./lib/post.mjs";

const WARM_UP = 5;
const ROUNDS = 15;

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report, peer }) {
  const [weir, server, all] = [await createWeir(), await serve(), samples()];
  /** @type {(url: string) => (content: string) => Promise<number>} */
  const served = (url) => (content) => {
    const body = Buffer.from(JSON.stringify({ content, min_tokens: 0 }));
    return timed(() => postCompress(url, body));
  };
  const contenders = Object.entries({
    ...(peer && { peer: served(peer) }),
    "served, with the file store and the journal": served(server.url),
    "in process": (/** @type {string} */ content) => timed(() => weir.compress(content, { minTokens: 0 })),
  }).map(([name, time]) => ({ name, time, times: all.map(() => /** @type {number[]} */ ([])) }));

  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const { time, times } of contenders) {
      for (const [index, { text }] of all.entries()) times[index]?.push(await time(text + " ".repeat(round)));
    }
  }
  server.child.kill();

  const megabytes = sum(all.map(({ text }) => Buffer.byteLength(text))) / 1e6;
  let peerMs = 0;
  for (const { name, times } of contenders) {
    const ms = sum(times.map((file) => median(file.slice(WARM_UP))));
    const ratio = peerMs ? `, ${(peerMs / ms).toFixed(1)}x the peer` : "";
    report(name, `${ms.toFixed(1)} ms for ${all.length} files, ${((1000 * megabytes) / ms).toFixed(0)} MB/s${ratio}`);
    if (name === "peer") peerMs = ms;
  }
}
