// Pieces of the shell scripts that stand between an agent and the native program, whose path is in $weir_program.

export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** A condition. An empty file starts too, and the shell itself reports a crash. */
export const PROGRAM_STARTS: string = `{ [ -n "$("$weir_program" --version)" ]; } 2>/dev/null`;

export const gone = (agent: string): string =>
  "toolweir's program has gone or does not start, so nothing is masked in this session. " +
  `Run "toolweir setup ${agent}" to mend that, or add --remove to take toolweir out.`;

/** Brings the setup up to date if the program is no longer the same as its `source`. */
export function upgrade(agent: string, { source, node, cli }: { source: string; node: string; cli: string }): string {
  return `weir_source=${quoted(source)}

# The package has been upgraded.
if [ -f "$weir_program" ] && [ -f "$weir_source" ] && ! cmp -s "$weir_program" "$weir_source"; then
  NODE_OPTIONS='' ${quoted(node)} ${quoted(cli)} setup ${agent} --update </dev/null >/dev/null 2>&1
fi
`;
}
