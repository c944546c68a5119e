import { Argument, Command, InvalidArgumentError } from "commander";
import { version } from "../generated/version.js";

const AGENTS = ["claude", "opencode", "pi", "gemini", "copilot", "codex"];

function integer(min: number, max = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

const joined = (text: string, before?: string): string => (before ? `${before},${text}` : text);

function withServerFlags(command: Command): Command {
  const collect = (name: string, names: string[] = []): string[] => [...names, name];
  return command
    .option("--port <n>", "the port; 0 picks a free one", integer(0, 65535), 45871)
    .option("--host <address>", "the address to listen on; off loopback, set TOOLWEIR_TOKEN", "127.0.0.1")
    .option("--allow-host <name>", "a Host to accept beside loopback's; can be repeated", collect)
    .option("--no-auth", "ask for no token, and serve only /v1/compress, /v1/redact and /health");
}

/** The command line. Each command's code is loaded only when it runs. */
export function program(): Command {
  const toolweir = new Command("toolweir")
    .description("Masks credentials in an agent's tool results, shrinks them, and keeps the originals retrievable.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Try --help.");

  toolweir
    .command("compress")
    .description("redact and compress a file or stdin")
    .argument("[file]")
    .option("--json", "print the whole result as JSON")
    .option("--max-tokens <n>", "cut to this many tokens, errors and summaries last", integer(1))
    .option("--lossless", "remove nothing but presentation")
    .option("--command <text>", "a hint: the command that printed the text")
    .option("--exit-code <n>", "a hint: that command's exit code", integer(-(2 ** 31)))
    .action(async (file, flags) => (await import("./commands/text.js")).compress(file, flags));

  toolweir
    .command("redact")
    .description("only redact a file or stdin, as a stream")
    .argument("[file]")
    .action(async (file) => (await import("./commands/text.js")).redact(file));

  toolweir
    .command("explain")
    .description("say why each candidate for a credential is masked or left, without printing it")
    .argument("[file]")
    .option("--json", "print the candidates as JSON")
    .action(async (file, flags) => (await import("./commands/text.js")).explain(file, flags));

  toolweir
    .command("trust")
    .description("let this project's .toolweir.json, as it is now, leave values and files unmasked")
    .action(async () => (await import("./commands/trust.js")).trust());

  toolweir
    .command("expand")
    .description("turn the lossless JSON form back into the original")
    .argument("[file]")
    .action(async (file) => (await import("./commands/text.js")).expand(file));

  toolweir
    .command("run")
    .description("run a command, print its compressed output, and keep its exit code")
    .usage("[options] -- <command...>")
    .argument("<command...>")
    .option("--max-tokens <n>", "cut to this many tokens, errors and summaries last", integer(1))
    .option("--lossless", "remove nothing but presentation")
    .passThroughOptions()
    .action(async (command, flags) => (await import("./commands/run.js")).run(command, flags));

  toolweir
    .command("get")
    .description("print an original, or part of it; without an alias, list a session's")
    .argument("[alias]")
    .option("--lines <A-B,C-D>", "only these lines, numbered as the markers number them", joined)
    .option("--grep <text>", "only lines that hold this text in any case, or one of a|b, with a little context")
    .option("--session <id>", "the session to list; by default that of the agent which runs this")
    .option("--offset <bytes>", "leave out this much of the answer", integer(0))
    .action(async (alias, flags) => (await import("./commands/stored.js")).get(alias, flags));

  toolweir
    .command("stats")
    .description("report calls, tokens saved and masks, by tool and by day")
    .option("--json", "print the figures as JSON")
    .option("--days <n>", "count only the last so many days", integer(1, 10_000))
    .option("--session <id>", "count only this session")
    .action(async (flags) => (await import("./commands/stats.js")).stats(flags));

  toolweir
    .command("replay")
    .description("show what toolweir would have saved and masked in your agents' transcripts, and change nothing")
    .argument("[path...]", "transcripts, or folders of them; by default those of every agent here")
    .option("--json", "print the figures as JSON")
    .action(async (paths, flags) => (await import("./commands/replay.js")).replay(paths, flags));

  toolweir
    .command("purge")
    .description("delete one original, or all stored data")
    .argument("[alias]")
    .action(async (alias) => (await import("./commands/stored.js")).purge(alias));

  toolweir
    .command("hook")
    .description("handle one hook event from stdin, and print the reply")
    .addArgument(new Argument("[agent]", "whose event it is; by default Claude Code's").choices(AGENTS))
    .action(async (agent) => (await import("./commands/hook.js")).hook(agent));

  withServerFlags(toolweir.command("serve"))
    .description("run the HTTP server")
    .action(async (flags) => void (await (await import("./commands/serve.js")).serve(flags)));

  withServerFlags(toolweir.command("view"))
    .description("open the viewer, and run the HTTP server unless it is running")
    .option("--no-open", "only print the address")
    .action(async (flags) => (await import("./commands/view.js")).view(flags));

  toolweir
    .command("mcp")
    .description("run an MCP server on stdio, with the tool toolweir_get")
    .action(async () => (await import("./commands/mcp.js")).mcp());

  toolweir
    .command("proxy")
    .description("run a stdio MCP server, and redact and compress its tools' results")
    .usage("[options] -- <command...>")
    .argument("<command...>")
    .option("--max-tokens <n>", "cut each text to this many tokens, errors and summaries last", integer(1))
    .option("--beside-hook", "only mask, and only what a hook cannot: errors, oversized results, resources, prompts")
    .passThroughOptions()
    .action(async (command, flags) => (await import("./commands/proxy.js")).proxy(command, flags));

  toolweir
    .command("setup")
    .description("install toolweir into an agent; without one, list those on this machine")
    .argument("[agent]", AGENTS.join(", "))
    .option("--project", "write files for this project that a team can commit")
    .option("--dry-run", "show the changes, and make none")
    .option("--remove", "undo the setup")
    .option("--update", "bring an earlier setup up to date, with the choices that it was made with")
    .option("--context", "add the <context> block at the start of a session and after compaction")
    .option("--no-context", "stop adding it")
    .option("--no-proxy", "do not put your stdio MCP servers behind the proxy")
    .option("--no-prefix", "leave out the shell prefix, so that failing commands are not compressed")
    .action(async (agent, flags) => (await import("./commands/setup.js")).setup(agent, flags));

  toolweir
    .command("doctor")
    .description("try each piece of the setup, and say what to fix")
    .argument("[agent]", "by default each that is set up")
    .action(async (agent) => (await import("./commands/doctor.js")).doctor(agent));

  return toolweir;
}
