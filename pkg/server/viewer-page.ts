import { readFileSync } from "node:fs";

/** The viewer's page, for the `viewer` option of `createHandler`. */
export function viewerPage(): string {
  return readFileSync(new URL("../www/index.html", import.meta.url), "utf8");
}
