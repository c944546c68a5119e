import { pipeline } from "node:stream/promises";
import { agentOf } from "../../agents/api.js";
import type { CompressOptions } from "../../types.js";
import { openInput, print, readInput } from "../io.js";
import { open } from "../open.js";
import { fetchHint } from "../settings.js";

type File = string | undefined;

export async function compress(file: File, { json, ...options }: CompressOptions & { json?: boolean }): Promise<void> {
  const { weir } = await open({ fetchHint: fetchHint("shell") });
  const result = await weir.compress(await readInput(file, weir.limits.maxInputBytes), options);
  print(json ? `${JSON.stringify(result)}\n` : result.compressed);
}

export async function redact(file: File): Promise<void> {
  const { weir } = await open();
  const masker = agentOf(weir).byteMasker();
  async function* masked(chunks: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) yield masker.push(chunk);
    yield masker.finish();
  }
  await pipeline(masked(openInput(file)), process.stdout);
}

export async function explain(file: File, { json }: { json?: boolean }): Promise<void> {
  const { weir } = await open();
  const candidates = weir.explain(await readInput(file, weir.limits.maxInputBytes));
  if (json) return print(`${JSON.stringify(candidates)}\n`);
  const lines = candidates.map(({ line, column, masked, rule, reason, context }) => {
    const verdict = `${masked ? "masked" : "left"}${rule && ` (${rule})`}`;
    return `${line}:${column} ${verdict}: ${reason}${context ? ` [${context}]` : ""}\n`;
  });
  print(lines.join("") || "Nothing here has a credential's name or a token's format.\n");
}

export async function expand(file: File): Promise<void> {
  const { weir } = await open();
  print(weir.expand(await readInput(file, weir.limits.maxInputBytes)));
}
