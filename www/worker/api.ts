/** All that the page can ask of the worker. */
import type { CallDetail } from "../../pkg/records/journal.js";
import { utf8Length } from "../../pkg/stores/options.js";
import type { CompressOptions } from "../../pkg/types.js";
import type { CallView, Comparison, TreeQuery, Trial } from "../protocol.js";
import { marked, ready } from "./core.js";
import { exampleFile } from "./example.js";
import { exported } from "./files.js";
import { clearImports, connect, importFiles, imports, removeImport, sourceOf } from "./library.js";
import type { Source } from "./source.js";

/** As many as an event lists. */
const SHOWN_FINDINGS = 64;

/** A record cuts a text at 64 KiB, less what a character and the ellipsis take. */
const CUT_BYTES = 64 * 1024 - 8;

async function compare(original: string | undefined, received: string, isLossy: boolean): Promise<Comparison> {
  return {
    original: original === undefined ? undefined : await marked(original),
    received: await marked(received, isLossy),
  };
}

async function comparisonOf(source: Source, { row, received, original }: CallDetail): Promise<Comparison | undefined> {
  if (received === null) return undefined;
  const { alias, lossless = true, skip_reason } = row.report ?? {};
  const unstored = original ?? (skip_reason === null ? undefined : received);
  return compare(alias ? await source.original(alias) : unstored, received, !lossless);
}

export const api = {
  connect,
  imports,
  importFiles,
  removeImport,
  clearImports,
  importExample: () => importFiles([exampleFile()]),
  exported: async (id: string, session?: string) => exported(await sourceOf(id), session),

  catalogue: async (id: string) => (await sourceOf(id)).catalogue(),
  page: async (id: string, query: TreeQuery, offset: number, limit: number) =>
    (await sourceOf(id)).page(query, offset, limit),
  locate: async (id: string, query: TreeQuery, key: string) => (await sourceOf(id)).locate(query, key),
  turns: async (id: string, session: string) => (await sourceOf(id)).turns(session),
  stats: async (id: string, session?: string) => (await sourceOf(id)).stats(session),

  async call(id: string, invocation: string): Promise<CallView | null> {
    const source = await sourceOf(id);
    const detail = source.call(invocation);
    if (!detail) return null;
    const isCut = [detail.received, detail.original].some(
      (text) => text?.endsWith("…") && utf8Length(text) > CUT_BYTES,
    );
    return { row: detail.row, comparison: await comparisonOf(source, detail), isCut };
  },

  async tryIt(text: string, options: CompressOptions): Promise<Trial> {
    const { weir } = await ready;
    const { compressed, redactions, ...result } = await weir.compress(text, options);
    const comparison = await compare(weir.redactText(text).text, compressed, !result.lossless);
    return { result, masks: redactions.length, findings: redactions.slice(0, SHOWN_FINDINGS), comparison };
  },
};

export type Api = typeof api;
