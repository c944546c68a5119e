// Sends large bodies, from a process of its own so that the measuring one stays idle.
// usage: node uploader.mjs stalled|whole URL
import { setTimeout as sleep } from "node:timers/promises";
import { begin } from "../../tests/support/http.mjs";
import { serviceLog } from "../../tests/support/index.mjs";

const STALL_MS = 8000;
const [kind, url] = process.argv.slice(2);
const body = Buffer.from(JSON.stringify({ content: serviceLog(600_000).slice(0, 29_400_000) }));
const start = () => begin(`${url}/v1/compress`, { method: "POST", headers: { "content-length": body.length } });

function stall() {
  const { outgoing, answer } = start();
  answer.catch(() => {});
  outgoing.write(body.subarray(0, -1));
}

/** A server that refuses a body may close the connection before its answer is read. */
async function sendUntilTaken() {
  for (;;) {
    const { outgoing, answer } = start();
    outgoing.end(body);
    const { status } = await answer.catch(() => ({ status: 503 }));
    if (status === 200) return;
    if (status !== 503) throw new Error(`the server answered ${status}`);
    await sleep(1000);
  }
}

console.log("ready");
if (kind === "whole") await Promise.all(Array.from({ length: 8 }, sendUntilTaken));
else await Promise.all([...Array.from({ length: 40 }, stall), sleep(STALL_MS)]);
process.exit();
