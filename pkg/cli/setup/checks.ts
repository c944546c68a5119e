// What `doctor` prints.
import { messageOf } from "../../errors.js";
import { print } from "../io.js";

/** What `doctor` stores, to see whether it comes back. */
export const SAMPLE = "toolweir doctor was here";

/** Prints a line for one piece, and gives the trial's value if it passed. */
export async function check<T>(name: string, fix: string, trial: () => T | Promise<T>): Promise<T | undefined> {
  try {
    const value = await trial();
    print(`ok    ${name}\n`);
    return value;
  } catch (error) {
    print(`FAIL  ${name}: ${messageOf(error)}\n      ${fix}\n`);
    process.exitCode = 1;
    return undefined;
  }
}

export const note = (text: string): void => print(`note  ${text}\n`);
