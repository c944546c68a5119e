import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { fail, messageOf } from "../../errors.js";
import { writeAtomically } from "./steps.js";

export type Path = (string | number)[];

/**
 * Someone else's file of settings. An edit touches only its own bytes, in the file's own style, and removing what was
 * added gives the earlier text back.
 */
export abstract class ConfigFile {
  readonly path: string;
  readonly existed: boolean;
  /** One line for each edit. They show only what was added or removed, since the rest may hold credentials. */
  readonly changes: string[] = [];
  protected text: string;
  protected readonly newline: string;

  constructor(path: string) {
    this.path = path;
    this.existed = fs.existsSync(path);
    try {
      const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
      this.text = this.existed ? decoder.decode(fs.readFileSync(path)) : "";
    } catch (error) {
      throw this.refusal(messageOf(error));
    }
    this.newline = this.text.includes("\r\n") ? "\r\n" : "\n";
  }

  abstract get(path: Path): unknown;
  protected abstract put(path: Path, value: unknown): void;
  /** Puts `value` before the first item of a list that has one. */
  protected abstract putFirst(path: Path, value: unknown): void;
  protected abstract cut(path: Path): void;

  /** The items at `path`, or none if there is no array. */
  items(path: Path): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Sets a member or an item, making its parents. An index past the end appends. */
  set(path: Path, value: unknown): void {
    const now = this.get(path);
    if (isDeepStrictEqual(now, value)) return;
    this.changes.push(`${now === undefined ? "+" : "~"} ${nameOf(path)} = ${JSON.stringify(value)}`);
    this.put(path, value);
  }

  /** Puts `value` first in a list, which is made if there is none. */
  prepend(path: Path, value: unknown): void {
    this.changes.push(`+ ${nameOf([...path, 0])} = ${JSON.stringify(value)}`);
    if (this.items(path).length === 0) this.put([...path, 0], value);
    else this.putFirst(path, value);
  }

  /** Lists what `edit` does as `what`, for values that are the user's own and so must not be shown. */
  asOneChange(path: Path, what: string, edit: () => void): void {
    const known = this.changes.length;
    edit();
    this.changes.splice(known, Infinity, `~ ${nameOf(path)}: ${what}`);
  }

  remove(path: Path): void {
    if (path.length === 0 || this.get(path) === undefined) return;
    this.changes.push(`- ${nameOf(path)}`);
    this.cut(path);
  }

  /** Whether it holds neither a setting nor a comment. */
  get isBlank(): boolean {
    return /^[\s{}]*$/.test(this.text);
  }

  save(): void {
    if (this.changes.length > 0) writeAtomically(this.path, this.text, 0o600);
  }

  protected refusal(problem: string): Error {
    return fail("invalid_settings", `${this.path}: ${problem}; it was left as it is`);
  }

  /** For a parent that is not what `path` needs. */
  protected misfit(path: Path): Error {
    return this.refusal(
      `${nameOf(path.slice(0, -1))}: expected ${typeof path.at(-1) === "number" ? "a list" : "an object"}`,
    );
  }
}

const nameOf = (path: Path): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");
