// In each real client: the user's permission rules, a program that has crashed, and a project's setup.
import assert from "node:assert/strict";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { TOOLS } from "../support/agent-tools.mjs";
import { agentHome, driveAgent, fakeKey, MASK, NAMES } from "../support/agents.mjs";
import { drive } from "../support/client.mjs";
import { CLI, fakePassword, scratch } from "../support/index.mjs";

const FOLDERS = {
  opencode: ".config/opencode",
  pi: ".pi/agent",
  gemini: ".gemini",
  copilot: ".copilot",
  codex: ".codex",
};

/** Each lets `cat` run, forbids `touch`, and approves no edit. pi has no rules, so there an extension blocks them. */
const RULES = {
  opencode: {
    files: {
      ".config/opencode/opencode.json": {
        permission: { bash: { "*": "allow", "touch *": "deny" }, edit: { "*": "allow", "*.conf": "deny" } },
      },
    },
  },
  pi: {
    files: {
      ".pi/agent/extensions/z-rules.js": `export default (pi) => pi.on("tool_call", ({ toolName, input }) =>
        toolName === "edit" || input.command?.startsWith("touch") ? { block: true, reason: "Not allowed." } : undefined);`,
    },
  },
  gemini: {
    files: {
      ".gemini/policies/own.toml": [
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 500\n',
        '[[rule]]\ntoolName = "replace"\nargsPattern = "conf"\ndecision = "deny"\npriority = 500\n',
      ].join("\n"),
    },
  },
  copilot: { flags: ["--allow-tool", "shell", "--deny-tool", "shell(touch)"] },
  codex: {
    files: {
      ".codex/rules/own.rules": 'prefix_rule(pattern=["touch"], decision="forbidden")\n',
      ".codex/config.toml": "[sandbox_workspace_write]\nexclude_slash_tmp = true\n",
    },
    file: "app.conf",
  },
};

/** A folder with `toolweir` in it, for a PATH. */
function withToolweir() {
  const folder = scratch();
  symlinkSync(CLI, join(folder, "toolweir"));
  return folder;
}

for (const name of NAMES) {
  describe(name, () => {
    const tools = TOOLS[name];

    test("what the user's rules forbid stays forbidden, also where a mask is turned back", () => {
      const [password, { files, flags, file = "project/app.conf" }] = [fakePassword(), RULES[name]];
      const config = `DB_PASSWORD=${password}\nDB_NAME=shop\n`;
      const user = agentHome({ ...files, [file]: config });
      const [mask, path] = [user.maskOf(password), join(user.home, file)];
      user.toolweir(["setup", name]);
      const edit = tools.edit(path, `DB_PASSWORD=${mask}\nDB_NAME=shop`, `DB_PASSWORD=${mask}\nDB_NAME=store`);
      const calls = [tools.run(`cat ${path}`), tools.run("touch made"), edit, tools.get({ id: 1 })];
      const { results, requests } = driveAgent(name, { home: user.home, calls, flags });
      assert.ok(results[0].includes(mask) && !requests.includes(password), results[0]);
      assert.match(results[1], /rule|polic|denied|not allowed|rejected|forbid/i);
      assert.equal(results[2].includes("toolweir refused"), name === "copilot", results[2]);
      assert.match(results[3], /No original has the id 1/);
      assert.deepEqual([existsSync(join(user.project, "made")), user.read(file)], [false, config]);
    });

    test("a result is withheld when the program crashes", () => {
      const [token, user] = [fakeKey(), agentHome()];
      user.write("project/notes.txt", token);
      user.toolweir(["setup", name, "--no-prefix"]);
      const program = join(user.home, FOLDERS[name], "toolweir/bin/toolweir");
      // Only once the session has started, which would have mended it.
      const crash = tools.run(`printf '#!/bin/sh\\nkill -SEGV $$\\n' > new && chmod +x new && mv new ${program}`);
      const flags = name === "codex" ? ["-s", "danger-full-access"] : name === "copilot" ? ["--allow-all"] : undefined;
      user.write(".config/opencode/opencode.json", { permission: { external_directory: "allow" } });
      const { results, requests } = driveAgent(name, {
        home: user.home,
        calls: [crash, tools.run("cat notes.txt")],
        flags,
      });
      assert.match(results[1], /toolweir withheld/);
      assert.ok(!requests.includes(token));
    });

    test("a project's setup masks for who has toolweir, and tells who has not, once", () => {
      const token = fakeKey();
      const run = (path) => {
        const user = agentHome({ "project/notes.txt": token, "project/.git/HEAD": "" });
        assert.equal(user.toolweir(["setup", name, "--project"]).status, 0);
        user.write(".codex/config.toml", `[projects.${JSON.stringify(user.project)}]\ntrust_level = "trusted"\n`);
        user.write(".copilot/config.json", { trustedFolders: [user.project] });
        user.write(".pi/agent/settings.json", { defaultProjectTrust: "always" });
        return driveAgent(name, { home: user.home, calls: [tools.run("cat notes.txt"), tools.run("echo two")], path });
      };
      const [has, lacks] = [run(withToolweir()), run("")];
      assert.match(has.results[0], MASK);
      assert.ok(!has.requests.includes(token));
      assert.ok(lacks.results[0].includes(token) && lacks.results[1].includes("two"));
      // Without its screen, Gemini CLI prints a hook's message twice, and Codex not at all.
      assert.equal(
        lacks.printed.split("This project masks credentials").length - 1,
        { gemini: 2, codex: 0 }[name] ?? 1,
      );
    });
  });
}

test("a project's setup masks in Claude Code", () => {
  const [token, user] = [fakeKey(), agentHome()];
  writeFileSync(join(user.project, "notes.txt"), token);
  assert.match(user.toolweir(["setup", "claude", "--project"]).stderr, /each user should also run/);
  const { results, requests } = drive({
    cwd: user.project,
    calls: [{ name: "Bash", input: { command: "cat notes.txt" } }],
    flags: ["--", "--setting-sources", "user,project"],
    around: `PATH='${withToolweir()}':"$PATH" exec "$CLIENT" "$@"`,
  });
  assert.match(results[0].content, MASK);
  assert.ok(!requests.includes(token));
});
