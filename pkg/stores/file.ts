import { resolve } from "node:path";
import { inCore, nodeFiles } from "../core/node-files.js";
import type { StoreOptions } from "../types.js";
import type { SyncStore } from "./memory.js";
import { storeLimits } from "./options.js";

/**
 * Keeps each original as the file `DIR/v1/ALIAS`, in UTF-8, whose modification time is its last use. Files are for
 * their owner alone and appear whole or not at all. There is no lock, so any number of processes can share it, and
 * any of them can be killed.
 */
export function fileStore(dir: string, options?: StoreOptions): SyncStore {
  const [folder, { maxBytes, ttlMs }] = [resolve(dir), storeLimits(options)];
  const call = inCore(({ api }) => new api.FileStore(nodeFiles, folder, maxBytes, ttlMs));
  return {
    get: (alias) => call((store) => store.get(String(alias))),
    put: (alias, text) => call((store, core) => store.put(String(alias), core.input(text))),
    delete: (alias) => call((store) => store.delete(String(alias))),
    clear: () => call((store) => store.clear()),
    files: [folder, { maxBytes, ttlMs }],
  };
}
