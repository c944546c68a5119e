import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createWeir } from "toolweir";
import { createHandler } from "toolweir/server";
import { send } from "../support/http.mjs";
import { cli, fakePassword, scratch, serve } from "../support/index.mjs";

const token = fakePassword();
const bearer = { authorization: `Bearer ${token}` };
const GUARDED = ["/get?id=1", "/v1/info", "/poll", "/events", "/hook", "/v1/events", "/%67et?id=1"];

/** Starts a server, and gives a function for the status of a request to it over loopback. */
async function statusesOf(options) {
  const { port } = new URL((await serve(options)).url);
  const status = async (path, headers, body) =>
    (await send(`http://127.0.0.1:${port}${path}`, { headers, body })).status;
  return { status, port };
}

test("on loopback, a foreign Host or Origin is refused on every route", async () => {
  const { status, port } = await statusesOf();
  for (const host of [`localhost:${port}`, `LOCALHOST:${port}`, `[::1]:${port}`, "127.0.0.1"]) {
    assert.equal(await status("/v1/info", { host }), 200, host);
  }
  assert.equal(await status("/v1/compress", { origin: `http://127.0.0.1:${port}` }, {}), 200);
  const foreign = [
    ...["site.example", "localhost.site.example", "127.0.0.1.site.example"].map((host) => ({ host })),
    ...["https://site.example", "null", "", "http://127.0.0.1:1"].map((origin) => ({ origin })),
    { host: "site.example", origin: "http://site.example" },
  ];
  for (const headers of foreign) {
    for (const path of ["/", "/health", ...GUARDED])
      assert.equal(await status(path, headers), 403, JSON.stringify(headers));
    assert.equal(await status("/v1/compress", headers, {}), 403);
  }
  assert.equal(await status("/poll", { "sec-fetch-site": "cross-site" }), 403);
  assert.equal(await status("/", { "sec-fetch-site": "cross-site" }), 200);
});

test("--allow-host adds names, and only those", async () => {
  const { status } = await statusesOf({ flags: ["--allow-host", "One.example", "--allow-host", "two.example:8443"] });
  assert.equal(await status("/v1/info", { host: "one.example:8080" }), 200);
  assert.equal(await status("/v1/info", { origin: "https://two.example:8443" }), 200);
  assert.equal(await status("/v1/info", { origin: "https://two.example:9" }), 403);
  assert.equal(await status("/v1/info", { host: "three.example" }), 403);
});

test("a token can be set on loopback, where Host still counts", async () => {
  const home = scratch();
  writeFileSync(join(home, "settings.json"), JSON.stringify({ token }));
  const { status } = await statusesOf({ home });
  assert.equal(await status("/v1/info"), 401);
  assert.equal(await status("/v1/info", bearer), 200);
  assert.equal(await status("/v1/info", { ...bearer, host: "site.example" }), 403);
  assert.match(cli(["redact"], { home, input: `see ${token}\n` }).stdout, /^see \[REDACTED/);
});

test("off loopback, only the whole token in its header gets in", async () => {
  const { status } = await statusesOf({ flags: ["--host", "0.0.0.0"], env: { TOOLWEIR_TOKEN: `${token}\r\n` } });
  for (const path of [...GUARDED, `/poll?token=${token}`]) assert.equal(await status(path), 401, path);
  for (const wrong of ["", token.slice(0, -1), `${token}x`, token + token, `!${token.slice(1)}`]) {
    assert.equal(await status("/v1/compress", { authorization: `Bearer ${wrong}` }, {}), 401, wrong);
  }
  assert.equal(await status("/v1/compress", { authorization: `bearer ${token}`, host: "any.example" }, {}), 200);
  assert.equal(await status("/health"), 200);
});

test("--no-auth serves /v1/compress and /health, and nothing else", async () => {
  const { status } = await statusesOf({ flags: ["--host", "0.0.0.0", "--no-auth"] });
  assert.equal(await status("/v1/compress", { host: "compressor.internal" }, { content: "text" }), 200);
  assert.equal(await status("/health"), 200);
  for (const path of ["/", ...GUARDED]) assert.deepEqual([await status(path), await status(path, {}, {})], [404, 404]);
});

test("it refuses to start when it would be open, or on a mistake", () => {
  for (const [flags, env, message] of [
    [["--host", "0.0.0.0"], {}, /TOOLWEIR_TOKEN.*--no-auth/],
    [["--host", "::"], { TOOLWEIR_TOKEN: " " }, /TOOLWEIR_TOKEN.*--no-auth/],
    [["--host", ""], {}, /--host/],
    [["--allow-host", "https://one.example/"], {}, /expected a name/],
    [[], { TOOLWEIR_TOKEN: "two words" }, /token: expected/],
  ]) {
    const { status, stderr } = cli(["serve", "--port", "0", ...flags], { env });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("createHandler answers this machine alone until it is given a token", async () => {
  const weir = await createWeir();
  async function status(options, host, remoteAddress, headers) {
    const request = new Request(`http://${host}/v1/info`, { headers });
    return (await createHandler(weir, options)(request, remoteAddress && { incoming: { socket: { remoteAddress } } }))
      .status;
  }
  assert.equal(await status({}, "localhost", "::ffff:127.0.0.1"), 200);
  assert.equal(await status({}, "localhost", "192.0.2.1"), 403);
  assert.equal(await status({ token: undefined }, "worker.example"), 403);
  assert.equal(await status({ token }, "worker.example", "192.0.2.1", bearer), 200);
  assert.equal(await status({ token, allowHosts: ["one.example"] }, "worker.example", undefined, bearer), 403);
  assert.throws(() => createHandler(weir, { token: "" }), { code: "invalid_option" });
});
