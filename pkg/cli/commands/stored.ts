import { fail } from "../../errors.js";
import type { GetOptions } from "../../types.js";
import { print } from "../io.js";
import { open } from "../open.js";

const unknown = (alias: string): Error => fail("not_found", `no original has the alias ${alias}: it may have expired`);

export async function get(alias: string, options: GetOptions): Promise<void> {
  const text = await (await open()).weir.get(alias, options);
  if (text === undefined) throw unknown(alias);
  print(text);
}

export async function purge(alias: string | undefined): Promise<void> {
  const { store } = await open();
  if (alias === undefined) store.clear();
  else if (!store.delete(Number(alias))) throw unknown(alias);
}
