import { readdirSync } from "node:fs";
import { codeOf } from "../errors.js";

export const OWNER_FILE = 0o600;
export const OWNER_DIRECTORY = 0o700;

/** Any file here may be taken or deleted by another process at any time. */
export function ifPresent<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function list(directory: string): string[] {
  return ifPresent(() => readdirSync(directory)) ?? [];
}
