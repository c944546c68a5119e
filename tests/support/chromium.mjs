// Runs pages in the real Chromium, which is found on the PATH or named by CHROMIUM.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { ROOT } from "./index.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".css": "text/css", ".json": "application/json" };

/** A Playwright browser. Close it when done. */
export function launchChromium() {
  const candidates = NAMES.flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on the PATH: install it, or set CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}

/**
 * One browser script from a module's source, which can import "toolweir" and files relative to the root.
 * @param {string} source
 */
export function bundle(source) {
  const stdin = { contents: source, resolveDir: ROOT };
  return buildSync({ stdin, bundle: true, format: "esm", platform: "browser", write: false }).outputFiles[0]?.text;
}

/**
 * Serves `{ "/": html, "/main.js": script }` on loopback until this process ends, and gives the URL.
 * @param {Record<string, string | Uint8Array>} files
 */
export async function servePage(files) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    const type = `${TYPES[extname(pathname)] ?? "text/html"}; charset=utf-8`;
    response.writeHead(pathname in files ? 200 : 404, { "content-type": type }).end(files[pathname]);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}`;
}
