// The script that an agent runs for each event, with a mode as its argument. Whatever has become of toolweir, it answers.
import type { Agent } from "./agent.js";
import type { Lasting } from "./lasting.js";
import { gone, PROGRAM_STARTS, quoted, upgrade } from "./shell.js";

export const WITHHELD = "[toolweir withheld this output: it could not be checked for credentials]";

const header = (command: string): string => `#!/bin/sh
# Hands an agent's events to toolweir. Written by "toolweir setup ${command}".
weir_mode=$1
`;

/** Ends a script that has toolweir's command in "$@", or nothing if there is none. `lack` is told at a session's start. */
function dispatch(agent: Agent, lack: string): string {
  return `
if [ $# = 0 ]; then
  case $weir_mode in
    ready | mcp) exit 1 ;;
    start) printf '%s\\n' ${quoted(agent.telling(lack))} ;;
  esac
  cat >/dev/null
  exit 0
fi

case $weir_mode in
  ready) ;;
  mcp) exec "$@" mcp ;;
  result) "$@" hook ${agent.name} 2>/dev/null || printf '%s\\n' ${quoted(agent.withholding(WITHHELD))} ;;
  *) "$@" hook ${agent.name} 2>/dev/null || true ;;
esac
`;
}

export interface UserTarget extends Lasting {
  program: string;
  exports: string;
  folders: string[];
}

export function userLauncher(agent: Agent, { program, source, node, cli, exports, folders }: UserTarget): string {
  const prepare = [source && upgrade(agent.name, { source, node, cli }), `${PROGRAM_STARTS} || weir_program=\n`];
  const mending = `for weir_folder in ${folders.map(quoted).join(" ")}; do
  [ -d "$weir_folder" ] || (umask 077 && mkdir -p "$weir_folder") 2>/dev/null
done
`;
  const indented = prepare
    .filter(Boolean)
    .join("")
    .replace(/^(?=.)/gm, "  ");
  return `${header(agent.name)}${exports}weir_program=${quoted(program)}
${folders.length > 0 ? mending : ""}
if [ "$weir_mode" = start ]; then
${indented}fi

if [ -s "$weir_program" ] && [ -x "$weir_program" ]; then
  set -- "$weir_program"
elif [ -x ${quoted(node)} ] && [ -f ${quoted(cli)} ]; then
  unset NODE_OPTIONS
  set -- ${quoted(node)} ${quoted(cli)}
else
  set --
fi
${dispatch(agent, gone(agent.name))}`;
}

/** It names no path of one machine, and leaves the events to the user's own setup if there is one. */
export function projectLauncher(agent: Agent): string {
  const home = agent.homes.reduceRight((other, [name, path]) => {
    return other ? `\${${name}:+$${name}${path}}"\n[ -n "$weir_own" ] || weir_own="${other}` : `$${name}${path}`;
  }, "");
  const lack =
    "This project masks credentials with toolweir, which is not installed here, so nothing is masked. " +
    `Install toolweir, and run "toolweir setup ${agent.name}".`;
  return `${header(`${agent.name} --project`)}weir_root=\${0%/*}/../..
weir_own="${home}"

if [ -f "$weir_own/toolweir/setup.json" ]; then
  if [ "$weir_mode" = ready ]; then echo '{"aside":true}'; else cat >/dev/null; fi
  exit 0
elif command -v toolweir >/dev/null; then
  export TOOLWEIR_GET_COMMAND='toolweir get'
  set -- toolweir
elif [ -x "$weir_root/node_modules/.bin/toolweir" ]; then
  export TOOLWEIR_GET_COMMAND='npx toolweir get'
  set -- "$weir_root/node_modules/.bin/toolweir"
else
  set --
fi

# The package's native program starts many times faster than its command does.
if [ $# != 0 ] && weir_cli=$(readlink -f "$(command -v "$1")" 2>/dev/null); then
  case $(uname -sm) in
    'Linux x86_64') weir_platform=linux-x64 ;;
    'Linux aarch64') weir_platform=linux-arm64 ;;
    'Darwin x86_64') weir_platform=darwin-x64 ;;
    'Darwin arm64') weir_platform=darwin-arm64 ;;
    *) weir_platform= ;;
  esac
  weir_program=\${weir_cli%/cli/*}/native/$weir_platform/toolweir
  [ ! -x "$weir_program" ] || set -- "$weir_program"
fi
${dispatch(agent, lack)}`;
}

/** What takes its place on removal: a session that is still running goes on calling it. */
export const RETIRED_LAUNCHER = `#!/bin/sh
# toolweir was removed. Delete this folder once the sessions that were running then have ended.
cat >/dev/null
`;
