// Builds the package. A step whose sources have not changed is skipped, since `npx toolweir` runs this too.
// usage: node pkg/build/build.mjs [--quick [--component] | --all-platforms] [--python]
// --quick builds the wasm in seconds, unoptimised, and leaves the component out unless --component asks for it.
// TOOLWEIR_QUICK_BUILD=1 does the same where npm runs this.
// --python builds the component of the Python package, and nothing else.
// --all-platforms adds the native programs of the other platforms, for the tarball.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildComponent, COMPONENT, EMBEDDED, packageComponent } from "./component.mjs";
import { buildNative, CROSS_BUILT, crossBuild, NATIVE } from "./native.mjs";
import { buildPackage } from "./package.mjs";
import { ROOT } from "./tools.mjs";
import { buildViewer } from "./viewer.mjs";
import { buildJsBindings } from "./wasm.mjs";

const FLAG = /** @type {const} */ ({ type: "boolean" });
const { values } = parseArgs({ options: { quick: FLAG, component: FLAG, python: FLAG, "all-platforms": FLAG } });
const { quick = Boolean(process.env.TOOLWEIR_QUICK_BUILD), component = !quick } = values;

const RUST = ["Cargo.toml", "Cargo.lock", "src", "pkg/build/wasm.mjs", "pkg/build/tools/src"];

const PROGRAM = [...RUST, "cli", "pkg/build/native.mjs"];

/** The package's step empties `dist`, so a change to `pkg` or the wasm makes this one due as well. */
const VIEWER = ["www", "tests/corpus", "tests/host/events/session.ndjson"];

/** In order. Each step is due when one of its `outputs` is missing or a file under `sources` has changed. */
const STEPS = [
  {
    name: "wasm",
    sources: [...RUST, "pkg/build/arrange.mjs"],
    outputs: ["pkg/generated/toolweir.wasm", "www/generated/toolweir.wasm"],
    build: () => buildJsBindings(quick),
  },
  { name: "package", sources: ["package.json", "pkg"], outputs: ["dist/cli/toolweir.cjs"], build: buildPackage },
  { name: "viewer", sources: VIEWER, outputs: ["dist/www/index.html"], build: buildViewer },
  { name: "native", sources: PROGRAM, outputs: [NATIVE], build: () => buildNative(quick) },
];

if (values["all-platforms"]) STEPS.push({ name: "cross", sources: PROGRAM, outputs: CROSS_BUILT, build: crossBuild });

if (component) {
  const sources = [...RUST, "wit", "pkg/build/component.mjs"];
  STEPS.push(
    { name: "component", sources, outputs: [COMPONENT], build: () => buildComponent("component", quick) },
    { name: "packaged", sources: [COMPONENT, "wit"], outputs: ["dist/component.wasm"], build: packageComponent },
  );
}

if (values.python) {
  const sources = [...RUST, "pkg/build/component.mjs"];
  STEPS.splice(0, STEPS.length, {
    name: "embedded",
    sources,
    outputs: [EMBEDDED],
    build: () => buildComponent("embedded", quick),
  });
}

/**
 * @param {string} path Relative to the root.
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  const names = readdirSync(join(ROOT, path)).filter((name) => name !== "target" && name !== "version.ts");
  return names.sort().flatMap((name) => filesUnder(`${path}/${name}`));
}

/** @param {string[]} sources */
function digest(sources) {
  const hash = createHash("sha256").update(`quick=${quick}`);
  for (const file of sources.flatMap(filesUnder)) hash.update(file).update(readFileSync(join(ROOT, file)));
  return hash.digest("hex");
}

const stamps = join(ROOT, "target/stamps");
mkdirSync(stamps, { recursive: true });
for (const { name, sources, outputs, build } of STEPS) {
  const [stamp, current] = [join(stamps, name), digest(sources)];
  const isBuilt = outputs.every((output) => existsSync(join(ROOT, output)));
  if (isBuilt && existsSync(stamp) && readFileSync(stamp, "utf8") === current) continue;
  rmSync(stamp, { force: true });
  await build();
  writeFileSync(stamp, current);
}
