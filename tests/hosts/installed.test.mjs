// The package as users get it, in empty projects: from the tarball with no Rust on the PATH, and from a git URL.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { launchChromium } from "../support/chromium.mjs";
import { fakeToken, ROOT, scratch, serviceLog } from "../support/index.mjs";
import { nodeFolder } from "../support/node-versions.mjs";
import { startWorker } from "../support/workerd.mjs";

const INPUT = `${serviceLog(300)}2026-01-05T01:00:00Z ERROR rejected ${fakeToken()}\n`;

/** The main job, as JavaScript and TypeScript alike. */
const MAIN_JOB = `
  import { createWeir } from "toolweir";
  async function mainJob() {
    const weir = await createWeir();
    const { compressed, alias } = await weir.compress(${JSON.stringify(INPUT)});
    return JSON.stringify({ compressed, original: await weir.get(alias ?? 0) });
  }`;

function assertMainJob({ compressed, original }) {
  assert.match(compressed, /ERROR rejected \[REDACTED:/);
  assert.ok(compressed.length < INPUT.length / 10);
  assert.equal(original.replace(/\[REDACTED:[\w-]+\]/, "#"), INPUT.replace(/\S+\n$/, "#\n"));
}

const folders = process.env.PATH.split(delimiter);
const WITHOUT_RUST = { PATH: folders.filter((folder) => !fs.existsSync(join(folder, "cargo"))).join(delimiter) };

function run(cwd, [program, ...words], { env, input } = {}) {
  return execFileSync(program, words, { cwd, env: { ...process.env, ...env }, input, encoding: "utf8", stdio: "pipe" });
}

const bin = (name) => join(ROOT, "node_modules/.bin", name);

let tarball;
before(() => {
  const folder = scratch();
  // All but the other platforms' programs is built by now. Those are linked unoptimised, and so must not count as built.
  const env = {
    CARGO_PROFILE_RELEASE_OPT_LEVEL: "0",
    CARGO_PROFILE_RELEASE_LTO: "off",
    CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "16",
  };
  run(ROOT, ["npm", "run", "build"]);
  run(ROOT, ["npm", "pack", "--pack-destination", folder], { env });
  fs.rmSync(join(ROOT, "target/stamps/cross"));
  tarball = join(folder, fs.readdirSync(folder)[0]);
});

/** A build from source is about what npm does around it, so it is not optimised, and is lent its compiled dependencies. */
const QUICKLY = {
  CARGO_TARGET_DIR: join(ROOT, "target"),
  TOOLWEIR_QUICK_BUILD: "1",
  CARGO_PROFILE_QUICK_OPT_LEVEL: "0",
};

const SOURCES = {
  "the tarball": () => [tarball, WITHOUT_RUST],
  "a git URL": () => [`git+${pathToFileURL(ROOT)}#${run(ROOT, ["git", "rev-parse", "HEAD"]).trim()}`, QUICKLY],
};

for (const [name, source] of Object.entries(SOURCES)) {
  describe(`installed from ${name}`, () => {
    const project = scratch();
    const write = (file, content) => fs.writeFileSync(join(project, file), content);

    before(() => {
      const [specifier, env] = source();
      write("package.json", JSON.stringify({ private: true, type: "module" }));
      run(project, ["npm", "install", "--prefer-offline", specifier], { env });
    });

    test("the CLI", () => {
      const env = { ...WITHOUT_RUST, TOOLWEIR_HOME: scratch() };
      const toolweir = (words, input) => run(project, ["npx", "--no", "toolweir", ...words], { env, input });
      const { compressed, alias } = JSON.parse(toolweir(["compress", "--json"], INPUT));
      assertMainJob({ compressed, original: toolweir(["get", String(alias)]) });
    });

    test("an ESM import", () => {
      write("job.js", `${MAIN_JOB}\nconsole.log(await mainJob());`);
      assertMainJob(JSON.parse(run(project, ["node", "job.js"], { env: WITHOUT_RUST })));
    });

    test("a TypeScript consumer, strict and with no types of its own", () => {
      const typed = `
        import type { CompressResult, Store } from "toolweir";
        import { indexedDbStore } from "toolweir/browser";
        import { fileStore } from "toolweir/node";
        import { createHandler } from "toolweir/server";
        export const stores: ((name: string) => Store)[] = [fileStore, indexedDbStore];
        export const handler: (request: Request) => Response | Promise<Response> = createHandler(await createWeir());
        // @ts-expect-error A result has no such action.
        export const action: CompressResult["action"] = "other";`;
      write("typed.ts", `${MAIN_JOB}${typed}\nconsole.log(await mainJob());`);
      run(project, [bin("tsc"), "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"]);
      assertMainJob(JSON.parse(run(project, ["node", "typed.js"])));
    });

    // Chromium refuses a module as large as an unoptimised one.
    if (name !== "the tarball") return;

    test("a Vite page in Chromium, in development and built, with no plug-in", async (t) => {
      write("index.html", '<!doctype html><script type="module" src="/page.js"></script>');
      write("page.js", `${MAIN_JOB}\nmainJob().then((answer) => { window.answer = answer; });`);
      const listen = { host: "127.0.0.1", port: 0 };
      const config = { root: project, configFile: false, logLevel: "error", server: listen, preview: listen };
      await build(config);
      const browser = await launchChromium();
      t.after(() => browser.close());
      for (const server of [await preview(config), await (await createServer(config)).listen()]) {
        t.after(() => server.close());
        const page = await browser.newPage();
        await page.goto(server.resolvedUrls.local[0]);
        assertMainJob(JSON.parse(await (await page.waitForFunction(() => window.answer)).jsonValue()));
      }
    });

    test("a worker", async (t) => {
      const source = `${MAIN_JOB}\nexport default { fetch: async () => new Response(await mainJob()) };`;
      const { url, child } = await startWorker(source, { from: project });
      t.after(() => child.kill());
      assertMainJob(await (await fetch(url)).json());
    });

    test("no file names the machine that built it", () => {
      const folder = join(project, "node_modules/toolweir");
      const files = fs
        .readdirSync(folder, { recursive: true })
        .filter((file) => fs.statSync(join(folder, file)).isFile());
      assert.ok(files.includes("dist/generated/toolweir.wasm"));
      for (const file of files) {
        const content = fs.readFileSync(join(folder, file), "latin1");
        assert.ok(![ROOT, `${homedir()}/.`].some((path) => content.includes(path)), file);
      }
    });
  });
}

/** Installs globally into a new prefix, and gives what runs its `toolweir` in a new home. */
function installGlobally(specifier, env) {
  const [prefix, home] = [scratch(), scratch()];
  run(home, ["npm", "install", "--global", "--prefix", prefix, "--prefer-offline", specifier], { env });
  const user = { HOME: home, TOOLWEIR_HOME: home, CLAUDE_CONFIG_DIR: join(home, ".claude"), ...WITHOUT_RUST };
  const toolweir = (words, input, more) =>
    run(home, [join(prefix, "bin/toolweir"), ...words], { env: { ...user, ...more }, input });
  return { toolweir, folder: join(prefix, "lib/node_modules/toolweir") };
}

/** The main job on a command line, and the whole setup. */
function assertWorks(toolweir) {
  const { compressed, alias } = JSON.parse(toolweir(["compress", "--json"], INPUT));
  assertMainJob({ compressed, original: toolweir(["get", String(alias)]) });
  toolweir(["setup", "claude"]);
  assert.match(toolweir(["doctor"]), /ok +native program\nok +shell prefix/);
}

test("a global install from a git URL works", () => {
  const [url] = SOURCES["a git URL"]();
  assertWorks(installGlobally(url, QUICKLY).toolweir);
});

test("a global install of a fresh clone works", () => {
  const clone = scratch();
  run(ROOT, ["git", "clone", "--quiet", ROOT, clone]);
  assertWorks(installGlobally(clone, QUICKLY).toolweir);
});

describe("the tarball, installed globally", () => {
  let installed;
  before(() => {
    installed = installGlobally(tarball, WITHOUT_RUST);
  });

  for (const major of [22, 24]) {
    test(`works on Node ${major}`, () => {
      const PATH = nodeFolder(major) + delimiter + WITHOUT_RUST.PATH;
      assert.match(run(ROOT, ["env", "node", "--version"], { env: { PATH } }), new RegExp(`^v${major}\\.`));
      assertWorks((words, input) => installed.toolweir(words, input, { PATH }));
    });
  }

  test("has the manual, and a program for each platform, of which Linux's both run", () => {
    assert.ok(fs.existsSync(join(installed.folder, "docs/claude-code.md")));
    const program = (platform) => join(installed.folder, "dist/native", platform, "toolweir");
    for (const [platform, processor] of Object.entries({ "darwin-x64": 7, "darwin-arm64": 12 })) {
      assert.deepEqual([...fs.readFileSync(program(platform)).subarray(0, 5)], [0xcf, 0xfa, 0xed, 0xfe, processor]);
    }
    for (const [platform, emulator] of Object.entries({ "linux-x64": "qemu-x86_64", "linux-arm64": "qemu-aarch64" })) {
      const env = { TOOLWEIR_HOME: scratch() };
      const toolweir = (words, input) => run(scratch(), [emulator, program(platform), ...words], { env, input });
      const compressed = toolweir(["run", "--", "tee"], INPUT);
      assertMainJob({ compressed, original: toolweir(["get", /get (\d+)/.exec(compressed)[1]]) });
    }
  });
});

test("cargo installs the native program", () => {
  const root = scratch();
  run(ROOT, ["cargo", "install", "--locked", "--debug", "--path", "cli", "--root", root, "--target-dir", "target"]);
  assert.match(run(root, [join(root, "bin/toolweir"), "redact"], { input: INPUT }), /rejected \[REDACTED:/);
});

test("publint finds nothing", () => {
  assert.match(run(ROOT, [bin("publint"), "run", "--strict", tarball]), /All good/);
});

test("arethetypeswrong finds nothing for importers", () => {
  const { exports } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
  const modules = Object.keys(exports).filter((entry) => !/\.\w+$|\*/.test(entry));
  assert.match(
    run(ROOT, [bin("attw"), tarball, "--profile", "esm-only", "--entrypoints", ...modules]),
    /No problems found|🟢/,
  );
});

test("the library's entry point loads no other package", () => {
  const seen = new Set();
  const visit = (url) => {
    if (seen.has(url.href)) return;
    seen.add(url.href);
    for (const [, specifier] of fs.readFileSync(url, "utf8").matchAll(/^(?:import|export) .*from "(.+)";$/gm)) {
      if (specifier.startsWith(".")) visit(new URL(specifier, url));
      else assert.match(specifier, /^node:/, url.pathname);
    }
  };
  visit(new URL(import.meta.resolve("toolweir")));
  assert.ok(seen.size > 10);
});
