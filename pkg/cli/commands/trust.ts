import { print } from "../io.js";
import { trustProject } from "../settings.js";

export function trust(): void {
  const { path, allow, allowPaths } = trustProject();
  const values = `${allow} ${allow === 1 ? "value or pattern" : "values or patterns"}`;
  const files =
    allowPaths.length > 0 ? `, and all values in ${allowPaths.map((it) => JSON.stringify(it)).join(", ")}` : "";
  print(`Trusted ${path}, until it changes. It leaves unmasked ${values}${files}.\n`);
}
