import fs from "node:fs";
import { join } from "node:path";

export interface Transcript {
  path: string;
  size: number;
}

/** The files among `paths`, and every `*.jsonl` under the folders, each once and the oldest first. */
export function transcriptsIn(paths: string[]): Transcript[] {
  const files = paths.flatMap((path) => (fs.statSync(path).isDirectory() ? filesUnder(path) : [path]));
  const found = new Map(files.map((path) => [fs.realpathSync(path), { path, stats: fs.statSync(path) }]));
  return [...found.values()]
    .sort((one, other) => one.stats.mtimeMs - other.stats.mtimeMs)
    .map(({ path, stats }) => ({ path, size: stats.size }));
}

/** Links are not followed, since one may lead back to its own folder. */
function filesUnder(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesUnder(path);
    return entry.isFile() && entry.name.endsWith(".jsonl") ? [path] : [];
  });
}
