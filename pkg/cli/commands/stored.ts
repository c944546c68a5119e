import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { agentOf } from "../../agents/api.js";
import { fail } from "../../errors.js";
import { fileJournal } from "../../journal/file.js";
import type { GetOptions } from "../../types.js";
import { print } from "../io.js";
import { open, openAnyway } from "../open.js";

const unknown = (alias: string): Error => fail("not_found", `no original has the alias ${alias}: it may have expired`);

export async function get(alias: string | undefined, flags: GetOptions & { session?: string }): Promise<void> {
  const { session = process.env.CLAUDE_CODE_SESSION_ID, ...options } = flags;
  const { weir } = await open();
  if (alias === undefined) {
    if (session && Object.keys(options).length === 0) return print(await agentOf(weir).listOriginals(session));
    throw fail("invalid_option", "get: expected an alias, which is the number in a result's last line, or --session");
  }
  const text = await weir.get(alias, options);
  if (text === undefined) throw unknown(alias);
  weir.recordFetch(alias, text);
  print(text);
}

/** A mistake in the settings must not keep anyone from deleting their data. */
export async function purge(alias: string | undefined): Promise<void> {
  const { store, journal, sessions, layout } = await openAnyway();
  const folders = existsSync(layout.tenants) ? readdirSync(layout.tenants) : [];
  const ofTenants = folders.map((name) => fileJournal(join(layout.tenants, name)));
  if (alias === undefined) for (const stored of [store, journal, sessions, ...ofTenants]) stored.clear();
  else if (!store.delete(/^\d+$/.test(alias) ? Number(alias) : Number.NaN)) throw unknown(alias);
}
