// Bundles `www` into one page, which asks for no other file: it works from a server, from any folder, and from disk.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { DIST } from "./package.mjs";
import { ROOT } from "./tools.mjs";
import { exampleEvents } from "./viewer-example.mjs";

/**
 * @param {string} entry A file in `www`.
 * @param {Record<string, string>} [define]
 */
function bundle(entry, define) {
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: [`www/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    target: "es2023",
    tsconfig: "www/tsconfig.json",
    define,
  });
  // esbuild escapes `</script`. An opening tag after a `<!--` would keep the element from closing too.
  return outputFiles.map(({ text }) => text.replace(/<(?=script)/gi, "\\x3C")).join("");
}

/** The packages that are bundled into the page. Their licences go beside it. */
const BUNDLED = ["dompurify", "idb", "marked", "preact"];

/** @param {string} name */
function licenceOf(name) {
  const folder = join(ROOT, "node_modules", name);
  const files = readdirSync(folder).filter((file) => file.startsWith("LICENSE"));
  return [`# ${name}`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
}

/** @param {string} text */
const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export function buildViewer() {
  const [script, style] = [bundle("main.tsx"), bundle("styles/main.css")];
  const worker = bundle("worker/main.ts", { EXAMPLE_EVENTS: JSON.stringify(exampleEvents()) });
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
    `style-src ${hashOf(style)}`,
    "worker-src blob:",
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types worker dompurify",
  ];
  /** @type {Record<string, string>} */
  const parts = {
    "{{policy}}": policy.join("; "),
    "<!-- style -->": `<style>${style}</style>`,
    "<!-- scripts -->": `<script type="text/plain" id="worker">${worker}</script>\n<script>${script}</script>`,
  };
  const template = readFileSync(join(ROOT, "www/index.html"), "utf8");
  mkdirSync(join(DIST, "www"), { recursive: true });
  const page = template.replace(/{{policy}}|<!-- \w+ -->/g, (slot) => parts[slot] ?? slot);
  writeFileSync(join(DIST, "www/index.html"), page);
  writeFileSync(join(DIST, "www/LICENSES.txt"), BUNDLED.map(licenceOf).join("\n"));
}
