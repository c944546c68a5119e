// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { Config } from "./options.js";

/**
 * The settings that could be used, and what is wrong with the rest.
 */
export type Loaded = { 
/**
 * A weir can always be made from these.
 */
settings: Settings, 
/**
 * What is where in the home.
 */
layout: Layout, 
/**
 * Each names a file or variable and the key, and quotes no value.
 */
mistakes: Array<string>, 
/**
 * If there are mistakes, what to tell the user of an agent, who does not see stderr.
 */
notice?: string, };

/**
 * What the user has set, with the defaults for the rest.
 */
export type Settings = { 
/**
 * For the weir. Its secrets include those of the environment.
 */
config: Config, 
/**
 * For the file store.
 */
store: StoreLimits, 
/**
 * What the journal keeps.
 */
journal: JournalMode, 
/**
 * Whether the agent gets the `<context>` block when a session starts.
 */
context: boolean, 
/**
 * The address of a prose service.
 */
modelUrl?: string, 
/**
 * What the server asks its callers for.
 */
token?: string, 
/**
 * The server's other callers.
 */
tenants: Array<Tenant>, };

/**
 * A caller of the server, whose originals, sessions and records no other can reach.
 */
export type Tenant = { 
/**
 * Its name.
 */
namespace: string, 
/**
 * What it sends as its bearer token.
 */
token: string, };

/**
 * What the journal keeps.
 */
export type JournalMode = "off" | "metadata" | "full";

/**
 * How much a file store keeps.
 */
export type StoreLimits = { 
/**
 * Past this, the least recently used originals go. By default 256 MiB.
 */
maxBytes: number, 
/**
 * How long an original stays after it was last stored or read. By default 7 days.
 */
ttlMs: number, };

/**
 * The paths in a home.
 */
export type Layout = { 
/**
 * The user's settings.
 */
settings: string, 
/**
 * The file store's folder.
 */
store: string, 
/**
 * The file journal's folder.
 */
journal: string, 
/**
 * Sessions' state while the journal is off. A journal keeps it beside its records.
 */
sessions: string, 
/**
 * The key behind masks' tags.
 */
key: string, 
/**
 * The projects' files that the user has trusted.
 */
trusted: string, 
/**
 * The journals of the server's tenants, each in a folder.
 */
tenants: string, };
