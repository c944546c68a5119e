import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./index.mjs";

/** The code blocks of one language in a page of the manual. */
export const blocks = (page, language) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);
