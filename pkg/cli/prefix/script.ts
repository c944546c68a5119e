/** What a prefix script is made for. */
export interface PrefixTarget {
  node: string;
  /** toolweir's CLI file. */
  cli: string;
  /** The prefix that was there before ours, as the client's settings had it. */
  chained?: string | undefined;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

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
export function prefixScript({ node, cli, chained }: PrefixTarget): string {
  return `${HEADER}weir_node=${quoted(node)}
weir_cli=${quoted(cli)}
${chooseRunner(chained)}
if [ -z "$weir_is_command" ] || [ ! -x "$weir_node" ] || [ ! -f "$weir_cli" ]; then exec "$@" "$weir_script"; fi

# A shell makes the command's pipe far sooner than Node can.
weir_fifo=\${TMPDIR:-/tmp}/toolweir-$$
command -p mkfifo -m 600 "$weir_fifo" 2>/dev/null || weir_fifo=''

# toolweir sends USR1 just before it starts the command. It runs as a job, since a shell acts on signals only in wait.
weir_started='' weir_stopped='' weir_woken=1 weir_status=129 weir_job=''
weir_forward() {
  weir_stopped=1 weir_woken=1
  kill -s "$1" "$weir_job" 2>/dev/null
}
trap 'weir_started=1 weir_woken=1' USR1
trap 'weir_forward HUP' HUP
trap 'weir_forward INT' INT
trap 'weir_forward QUIT' QUIT
trap 'weir_forward TERM' TERM
{ "$weir_node" "$weir_cli" shell "$$" "$weir_fifo" "$@" "$weir_script" <&9 9<&- 2>/dev/null & } 9<&0
weir_job=$!
while [ -n "$weir_woken" ] && [ "$weir_status" -gt 128 ]; do
  weir_woken=''
  wait "$weir_job" 2>/dev/null
  weir_status=$?
done

[ -n "$weir_started" ] || [ -z "$weir_fifo" ] || command -p rm -f "$weir_fifo"
[ -n "$weir_started$weir_stopped" ] || exec "$@" "$weir_script"
exit "$weir_status"
`;
}

/** What takes its place on removal: a session that is still running goes on calling the same path. */
export function passThroughScript(chained: string | undefined): string {
  return `${HEADER}# toolweir was removed. Delete this folder once the sessions that were running then have ended.
${chooseRunner(chained)}
exec "$@" "$weir_script"
`;
}
