// The script that an agent starts in place of each stdio MCP server, whose command line it gets as its arguments.
import { quoted } from "./shell.js";

/** What a launcher is made for. */
export interface LauncherTarget {
  agent: string;
  /** Whether the proxy leaves to the hook what that can do. */
  besideHook: boolean;
  node: string;
  cli: string;
  /** toolweir's home, unless it is the usual one. The settings' variables may not reach an MCP server. */
  home: string | undefined;
}

/** What it says on stderr when it has to start a server bare. */
export const NO_PROXY = "toolweir: the proxy cannot start, so this server runs without it";

const HEADER = `#!/bin/sh
# Starts the MCP server that its arguments name. Written by "toolweir setup".
`;

/** Whatever has become of Node or the package, the server starts. */
export function launcherScript({ agent, besideHook, node, cli, home }: LauncherTarget): string {
  return `${HEADER}weir_cli=${quoted(cli)}
${home ? `export TOOLWEIR_HOME=${quoted(home)}\n` : ""}
for weir_node in ${quoted(node)} node; do
  NODE_OPTIONS='' "$weir_node" "$weir_cli" --version </dev/null >/dev/null 2>&1 || continue
  # These options are meant for the server, and could keep the proxy from starting.
  if [ -n "$NODE_OPTIONS" ]; then
    set -- /usr/bin/env "NODE_OPTIONS=$NODE_OPTIONS" "$@"
    unset NODE_OPTIONS
  fi
  exec "$weir_node" "$weir_cli" proxy ${besideHook ? "--beside-hook " : ""}-- "$@"
done
echo '${NO_PROXY}. Run "toolweir setup ${agent}".' >&2
exec "$@"
`;
}

/** What takes its place on removal: a session that is still running may start a server again. */
export const PASS_THROUGH_LAUNCHER = `${HEADER}# toolweir was removed. Delete this folder once the sessions that were running then have ended.
exec "$@"
`;
