import { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableWritablePair } from "node:stream/web";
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
  const masker = Duplex.fromWeb(weir.redactStream() as ReadableWritablePair, { decodeStrings: false });
  await pipeline(openInput(file).setEncoding("utf8"), masker, process.stdout);
}

export async function expand(file: File): Promise<void> {
  const { weir } = await open();
  print(weir.expand(await readInput(file, weir.limits.maxInputBytes)));
}
