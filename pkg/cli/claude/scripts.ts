// The shell scripts that stand between Claude Code and the native program, and outlive it.
import { dirname } from "node:path";
import { gone, PROGRAM_STARTS, quoted, upgrade } from "../setup/shell.js";

/** What a prefix script is made for. */
export interface PrefixTarget {
  /** toolweir's native program. */
  program: string;
  /** The prefix that was there before ours, as the client's settings had it. */
  chained?: string | undefined;
}

/** The client takes a prefix as one path, except that what follows its last ` -` are flags. */
function wordsOf(prefix: string): string {
  const flags = prefix.lastIndexOf(" -");
  return flags > 0 ? quoted(prefix.slice(0, flags)) + prefix.slice(flags) : quoted(prefix);
}

const HEADER = `#!/bin/sh
# Claude Code's shell prefix, written by "toolweir setup claude". Its one argument is a script to run.
`;

/** Leaves the program that runs the script in "$@", and the script in $weir_script. */
function chooseRunner(chained: string | undefined): string {
  const earlier = `
# The prefix that was here before toolweir's runs the script, as it did then.
set -- ${chained && wordsOf(chained)}
`;
  const shell = `
# The client runs a command in the user's bash or zsh, and a hook or an MCP server in sh.
set -- /bin/sh -c
[ -z "$weir_is_command" ] || for weir_shell in "$CLAUDE_CODE_SHELL" "$SHELL" bash zsh; do
  case \${weir_shell##*/} in *bash* | *zsh*)
    command -v "$weir_shell" >/dev/null && set -- "$weir_shell" -c && break
  esac
done
`;
  return `weir_script=$1
case $weir_script in *'pwd -P >| '*) weir_is_command=1 ;; *) weir_is_command= ;; esac
${chained ? earlier : shell}`;
}

/** The script in front of every command. Whatever has gone wrong with toolweir, it runs the command, and only once. */
export function prefixScript({ program, chained }: PrefixTarget): string {
  return `${HEADER}weir_program=${quoted(program)}
${chooseRunner(chained)}
if [ -n "$weir_is_command" ] && ${PROGRAM_STARTS}; then
  exec "$weir_program" shell "$@" "$weir_script"
fi
exec "$@" "$weir_script"
`;
}

/** What takes its place on removal: a session that is still running goes on calling the same path. */
export function passThroughScript(chained: string | undefined): string {
  return `${HEADER}# toolweir was removed. Delete this folder once the sessions that were running then have ended.
${chooseRunner(chained)}
exec "$@" "$weir_script"
`;
}

export interface SessionStartTarget {
  program: string;
  /** The file that the program was copied from. */
  source: string;
  node: string;
  cli: string;
}

/** A hook for what the program cannot do itself: say that it has gone, and be replaced by a newer one. */
export function sessionStartScript({ program, source, node, cli }: SessionStartTarget): string {
  const [folder, message] = [quoted(dirname(program)), quoted(JSON.stringify({ systemMessage: gone("claude") }))];
  return `#!/bin/sh
# Runs when a session of Claude Code's starts. Written by "toolweir setup claude".
weir_program=${quoted(program)}
${upgrade("claude", { source, node, cli })}
if ! ${PROGRAM_STARTS}; then
  printf '%s\\n' ${message}
elif [ -n "$CLAUDE_ENV_FILE" ]; then
  # So that the model can run "toolweir get", however the package was installed.
  printf '%s\\n' ${quoted(`command -v toolweir >/dev/null || export PATH="$PATH":${folder}`)} >>"$CLAUDE_ENV_FILE"
fi
`;
}
