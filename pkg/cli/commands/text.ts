import { pipeline } from "node:stream/promises";
import { agentOf } from "../../agents/api.js";
import type { CompressOptions } from "../../types.js";
import { openInput, print, readInput } from "../io.js";
import { open, SHELL_HINT } from "../open.js";

type File = string | undefined;

export async function compress(file: File, { json, ...options }: CompressOptions & { json?: boolean }): Promise<void> {
  const { weir } = await open({ fetchHint: SHELL_HINT });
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

export async function expand(file: File): Promise<void> {
  const { weir } = await open();
  print(weir.expand(await readInput(file, weir.limits.maxInputBytes)));
}
