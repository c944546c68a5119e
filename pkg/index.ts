/** What `toolweir` exports in every runtime. Each file in `entry/` adds its own `createWeir`. */
export type { ToolweirError } from "./errors.js";
export { version } from "./generated/version.js";
export type * from "./records/compress.js";
export { memoryStore } from "./stores/memory.js";
export type * from "./types.js";
