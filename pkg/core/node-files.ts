import fs from "node:fs";
import { codeOf } from "../errors.js";
import { moduleNow } from "./node-module.js";
import { type Core, Runtime } from "./runtime.js";

const OWNER_FILE = 0o600;
const OWNER_FOLDER = 0o700;

const writer =
  (flag: string) =>
  (path: string, bytes: Uint8Array): void =>
    fs.writeFileSync(path, bytes, { flag, mode: OWNER_FILE });

/** The core's `Files` trait, as `src/bindings/js/files.rs` calls it. Bytes are views of the core's own memory. */
export const nodeFiles = {
  info: (path: string): fs.Stats | undefined => fs.statSync(path, { throwIfNoEntry: false }),
  /** One string crosses faster than many, and no name holds a slash. */
  list: (path: string): string => fs.readdirSync(path).join("/"),

  read(path: string, buffer: Uint8Array, offset: number): number {
    const file = fs.openSync(path, "r");
    try {
      return fs.readSync(file, buffer, 0, buffer.length, offset);
    } finally {
      fs.closeSync(file);
    }
  },

  writeNew: writer("wx"),
  append: writer("a"),
  writeOver: writer("r+"),
  setSize: (path: string, size: number): void => fs.truncateSync(path, size),
  setModified: (path: string, ms: number): void => fs.utimesSync(path, ms / 1000, ms / 1000),
  link: (from: string, to: string): void => fs.linkSync(from, to),
  rename: (from: string, to: string): void => fs.renameSync(from, to),
  remove: (path: string): void => fs.unlinkSync(path),
  makeFolder: (path: string): unknown => fs.mkdirSync(path, { recursive: true, mode: OWNER_FOLDER }),
  removeFolder: (path: string): void => fs.rmSync(path, { recursive: true, force: true }),

  now: (): number => Date.now(),
  sleep: (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
  random: (): number => Math.random() * 2 ** 32,
  processId: (): number => process.pid,
  isWindows: (): boolean => process.platform === "win32",

  isRunning(id: number): boolean {
    try {
      // Signal 0 only asks whether the process exists.
      return process.kill(id, 0);
    } catch (error) {
      return codeOf(error) !== "ESRCH";
    }
  },
};

/** Calls an object in the core. */
export type InCore<Inner> = <T>(work: (inner: Inner, core: Core) => T) => T;

/** An object that is made in the core when it is first called, and again after a trap. */
export function inCore<Inner>(make: (core: Core) => Inner): InCore<Inner> {
  const made = new WeakMap<Core, Inner>();
  return (work) =>
    Runtime.of(moduleNow()).call((core) => {
      const inner = made.get(core) ?? make(core);
      made.set(core, inner);
      return work(inner, core);
    });
}
