// Runs a worker in the real workerd, bundled as Wrangler would bundle it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { outputMatching, ROOT, scratch } from "./index.mjs";

const { default: WORKERD } = createRequire(import.meta.url)("workerd");

/**
 * Starts a worker on a free loopback port. `source` is its module, whose imports resolve from `from`. `vars` become text
 * bindings, and `kv` maps a binding's name to a `kvService()`. It can fetch loopback addresses only.
 */
export async function startWorker(source, { from = ROOT, vars = {}, kv = {}, compatibilityDate = "2025-01-01" } = {}) {
  const folder = scratch();
  buildSync({
    stdin: { contents: source, resolveDir: from },
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker"],
    loader: { ".wasm": "copy" },
  });
  const quote = JSON.stringify;
  const wasm = readdirSync(folder).filter((name) => name.endsWith(".wasm"));
  const modules = wasm.map((name) => `(name = "${name}", wasm = embed "${name}")`);
  const bindings = [
    ...Object.entries(vars).map(([name, text]) => `(name = "${name}", text = ${quote(text)})`),
    ...Object.keys(kv).map((name) => `(name = "${name}", kvNamespace = "kv-${name}")`),
  ];
  const services = Object.entries(kv).map(
    ([name, { address }]) => `(name = "kv-${name}", external = (address = "${address}", http = ()))`,
  );
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = [(name = "worker.js", esModule = embed "worker.js"), ${modules}],
          compatibilityDate = "${compatibilityDate}",
          bindings = [${bindings}])),
        (name = "internet", network = (allow = ["local"])),
        ${services}],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`;
  writeFileSync(join(folder, "config.capnp"), config);

  const words = ["serve", join(folder, "config.capnp"), "--control-fd=3"];
  const child = spawn(WORKERD, words, { stdio: ["ignore", "inherit", "inherit", "pipe"] });
  const [, port] = await outputMatching(child, child.stdio[3], /"port":(\d+)/);
  return { url: `http://127.0.0.1:${port}`, child };
}

/**
 * What stands behind a KV binding. workerd has the binding and its checks, but not Cloudflare's storage, so this keeps
 * the values, and with `limitsWrites` the documented rule of one write a second to a key.
 */
export async function kvService({ limitsWrites = true } = {}) {
  const entries = new Map();
  const writtenAt = new Map();
  const service = { entries, writes: 0, refused: 0, address: "" };

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://localhost");
    const [key, value] = [decodeURIComponent(url.pathname.slice(1)), await buffer(request)];
    if (request.method === "GET") {
      const entry = entries.get(key);
      if (!entry || entry.expiresAt < Date.now()) return response.writeHead(404).end();
      return response.writeHead(200, entry.metadata ? { "cf-kv-metadata": entry.metadata } : {}).end(entry.value);
    }
    const ttl = Number(url.searchParams.get("expiration_ttl") ?? Infinity);
    if (ttl < 60) return response.writeHead(400).end();
    if (limitsWrites && Date.now() - writtenAt.get(key) < 1000) {
      service.refused++;
      return response.writeHead(429).end();
    }
    service.writes++;
    writtenAt.set(key, Date.now());
    if (request.method === "DELETE") entries.delete(key);
    else entries.set(key, { value, metadata: request.headers["cf-kv-metadata"], expiresAt: Date.now() + ttl * 1000 });
    response.end();
  });
  server.keepAliveTimeout = 0;
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  service.address = `127.0.0.1:${server.address().port}`;
  return service;
}
