import { spawn } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { codeOf, fail } from "../../errors.js";
import { print, warn } from "../io.js";
import { homeDirectory } from "../settings.js";
import { type ServeFlags, serve } from "./serve.js";

/** A server of ours on this machine answers at once. */
const PROBE_MS = 3000;

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** Opens the viewer, and serves it unless a server of ours is there already. */
export async function view(flags: ServeFlags & { open: boolean }): Promise<void> {
  if (!flags.auth) throw fail("invalid_option", "--no-auth serves no viewer");
  const { url, token } = await serve(flags).catch(async (error: unknown) => {
    const url = `http://${isIPv6(flags.host) ? `[${flags.host}]` : flags.host}:${flags.port}`;
    if (codeOf(error) !== "port_in_use" || !(await hasViewer(url))) throw error;
    warn(`using the server at ${url}`);
    // Anyone can pose as our server on a free port, so this one is not handed the token. Its page asks for it.
    return { url, token: undefined };
  });
  const address = `${url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//localhost:")}/`;
  print(`${address}\n`);
  if (flags.open) openBrowser(token ? redirectFile(`${address}#token=${encodeURIComponent(token)}`) : address);
}

async function hasViewer(url: string): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PROBE_MS), redirect: "error" });
    return (await response.text()).includes("<title>toolweir</title>");
  } catch {
    return false;
  }
}

/** Other users can read a program's arguments, so an address with a token goes through a file that they cannot. */
function redirectFile(address: string): string {
  const path = join(homeDirectory(), "open-viewer.html");
  mkdirSync(homeDirectory(), { recursive: true, mode: 0o700 });
  writeFileSync(path, `<meta http-equiv="refresh" content="0;url=${address}">\n`, { mode: 0o600 });
  process.on("exit", () => rmSync(path, { force: true }));
  return pathToFileURL(path).href;
}

function openBrowser(address: string): void {
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  spawn(opener, [address], { stdio: "ignore", detached: true })
    .on("error", () => warn(`could not start ${opener}: open the address in a browser`))
    .unref();
}
