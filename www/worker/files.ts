/** Moves files into the core, and a session out into one. */
import { codeOf, messageOf } from "../../pkg/errors.js";
import type { JournalRecord } from "../../pkg/records/journal.js";
import type { ImportBatch, ImportRemarks } from "../../pkg/records/viewer.js";
import type { Alias } from "../../pkg/types.js";
import { ready, viewerApi } from "./core.js";
import { Source } from "./source.js";

/** Between two pieces the worker answers the page. */
const PIECE_BYTES = 1 << 20;

/** The first line of an export. `src/viewer/import.rs` reads it. */
const EXPORT_HEADER = '{"toolweir_export":1}\n';

export interface Reading {
  source: Source;
  originals: Map<Alias, string>;
  /** The name and format of each file that was read. */
  read: { name: string; format: string }[];
  skipped: number;
  refusals: string[];
  remarks: ImportRemarks;
}

type Progress = (name: string, share: number) => void;

/** Reads files that belong together, such as a transcript and its subagents'. A refused one leaves nothing behind. */
export async function readFiles(files: File[], progress: Progress, withContext: boolean): Promise<Reading> {
  const { engine, weir } = await ready;
  const originals = new Map<Alias, string>();
  const source = new Source(engine.runtime, async (alias) => originals.get(alias));
  const remarks = { absent_subagents: 0, filtered: 0 };
  const reading: Reading = { source, originals, read: [], skipped: 0, refusals: [], remarks };
  const clock = files[0]?.lastModified ?? 0;
  const key = crypto.getRandomValues(new BigUint64Array(4)).join(" ");
  const [importer, core] = engine.call(
    (own, core) => [new (viewerApi(core).Importer)(own, clock, key, withContext), core] as const,
  );

  async function batchesOf(file: File, name: string): Promise<ImportBatch[]> {
    const batches: ImportBatch[] = [];
    importer.open(file.size);
    for (let start = 0; ; start += PIECE_BYTES) {
      const bytes = new Uint8Array(await file.slice(start, start + PIECE_BYTES).arrayBuffer());
      batches.push(JSON.parse(engine.runtime.call(() => importer.push(core.input(bytes)), core)));
      if (bytes.length === 0) return batches;
      progress(name, start / file.size);
    }
  }

  for (const file of files) {
    const name = weir.redactText(file.name).text;
    try {
      const batches = await batchesOf(file, name);
      reading.read.push({ name, format: batches.at(-1)?.format ?? "" });
      for (const batch of batches) {
        source.add(batch.records);
        for (const [alias, text] of batch.originals) originals.set(alias, text);
        reading.skipped += batch.skipped;
      }
    } catch (error) {
      reading.refusals.push(`${name} was not imported: ${messageOf(error).replace(/\.$/, "")}.`);
      // After a trap the importer cannot be called again, not even to free it.
      if (codeOf(error) === "core_failed") return reading;
    }
  }
  reading.remarks = JSON.parse(importer.remarks());
  importer.free();
  return reading;
}

/** The header, a session's records (or all), and the originals that they name. */
export async function exported(source: Source, session?: string): Promise<{ file: Blob; missing: number }> {
  const parts: BlobPart[] = [EXPORT_HEADER];
  const aliases = source.aliases(session).reverse();
  for (const piece of [...source.pieces]) {
    const lines = (await piece.text()).split("\n").filter(Boolean);
    const records = lines.map((line): JournalRecord => JSON.parse(line));
    const wanted = records.filter((record) => session === undefined || session === (record.session ?? ""));
    parts.push(new Blob(wanted.map((record) => `${JSON.stringify(record)}\n`)));
  }
  let missing = 0;
  for (const alias of aliases) {
    const text = await source.original(alias).catch(() => undefined);
    if (text === undefined) missing++;
    else parts.push(new Blob([JSON.stringify({ alias, text }), "\n"]));
  }
  return { file: new Blob(parts, { type: "application/x-ndjson" }), missing };
}
