import fs from "node:fs";
import { fileURLToPath } from "node:url";

/** The package's native program for this machine, if it has one. */
export function nativeProgram(): string | undefined {
  const file = process.platform === "win32" ? "toolweir.exe" : "toolweir";
  const path = fileURLToPath(new URL(`../native/${process.platform}-${process.arch}/${file}`, import.meta.url));
  return fs.existsSync(path) ? path : undefined;
}
