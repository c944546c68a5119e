// The model-labelled rows in rows/, one a line, in the marks of more-cases.mjs. ⏎ is a line end and ⇥ a tab.
import { readdirSync, readFileSync } from "node:fs";
import { fromRows } from "./cases.mjs";

const FOLDER = new URL("rows/", import.meta.url);

/** The rows under these `## ` headings, in all files. */
function rows(...headings) {
  return readdirSync(FOLDER)
    .sort()
    .flatMap((file) => readFileSync(new URL(file, FOLDER), "utf8").split(/^## /m))
    .map((section) => section.split(/\r?\n/).filter(Boolean))
    .flatMap(([heading, ...lines]) => (headings.includes(heading) ? lines : []))
    .map((row) => row.replaceAll("⏎", "\n").replaceAll("⇥", "\t"));
}

/** The rows that toolweir gets right. */
export const cases = (seed = 1) => fromRows({ context: rows("context"), clean: rows("clean") }, seed);

/** Those, and the rows that it is known to get wrong. */
export const allCases = (seed = 1) =>
  fromRows({ context: rows("context", "known misses"), clean: rows("clean", "known false alarms") }, seed);
