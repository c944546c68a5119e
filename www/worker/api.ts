/** All that the page can ask of the worker. */
import type { SentBlock, TreeQuery } from "../protocol.js";
import { callView } from "./call.js";
import { exampleFile } from "./example.js";
import { exported } from "./files.js";
import { connect, emptyBin, importFiles, imports, removeImports, restoreImports, sourceOf } from "./library.js";
import { trialSettings, tryIt } from "./trial.js";

export const api = {
  connect,
  imports,
  importFiles,
  removeImports,
  restoreImports,
  emptyBin,
  tryIt,
  trialSettings,
  importExample: () => importFiles([exampleFile()], true),
  exported: async (id: string, session?: string) => exported(await sourceOf(id), session),

  catalogue: async (id: string) => (await sourceOf(id)).catalogue(),
  page: async (id: string, query: TreeQuery, offset: number, limit: number) =>
    (await sourceOf(id)).page(query, offset, limit),
  locate: async (id: string, query: TreeQuery, key: string) => (await sourceOf(id)).locate(query, key),
  turns: async (id: string, session: string) => (await sourceOf(id)).turns(session),
  stats: async (id: string, session?: string) => (await sourceOf(id)).stats(session),
  secrets: async (id: string, session?: string) => (await sourceOf(id)).secrets(session),
  call: async (id: string, invocation: string) => callView(await sourceOf(id), invocation),

  async contexts(id: string, session: string): Promise<SentBlock[]> {
    const source = await sourceOf(id);
    const [blocks, gone] = [source.contexts(session), [] as number[]];
    for (const alias of blocks.at(-1)?.aliases ?? []) {
      if ((await source.original(alias).catch(() => "")) === undefined) gone.push(alias);
    }
    return blocks.map((block) => ({ ...block, gone: block === blocks.at(-1) ? gone : [] }));
  },
};

export type Api = typeof api;
