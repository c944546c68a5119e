import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf } from "../../errors.js";

/** One change to the disk. All are planned before any is made, so a file that cannot be used stops everything. */
export interface Step {
  path: string;
  /** None if it is as it should be. */
  changes: string[];
  make(): void;
}

export function fileStep(path: string, content: string | Buffer, mode: number, what: string): Step {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  const isRunnable = process.platform === "win32" || ((stats?.mode ?? 0) & mode & 0o100) === (mode & 0o100);
  const isSame = stats && isRunnable && fs.readFileSync(path).equals(Buffer.from(content));
  const make = (): void => {
    // Windows lets a program that is running be renamed, but not replaced.
    if (stats && path.endsWith(".exe")) fs.renameSync(path, `${path}.old`);
    writeAtomically(path, content, mode);
    fs.chmodSync(path, mode);
  };
  return { path, changes: isSame ? [] : [`${stats ? "~" : "+"} ${what}`], make };
}

/** Replaces a file whole or not at all. A symbolic link stays one, and the file keeps its mode; a new one gets `mode`. */
export function writeAtomically(path: string, content: string | Buffer, mode: number): void {
  const target = behindLinks(path);
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, content, { mode: 0o600, flag: "wx", flush: true });
    fs.chmodSync(draft, fs.statSync(target, { throwIfNoEntry: false })?.mode ?? mode);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function behindLinks(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? behindLinks(resolve(dirname(path), fs.readlinkSync(path))) : path;
  }
}
