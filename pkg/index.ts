/** What `toolweir` exports in every runtime. Each file in `entry/` adds its own `createWeir`. */
export type * from "./activity/types.js";
export type { ToolweirError } from "./errors.js";
export { version } from "./generated/version.js";
export { memoryJournal } from "./journal/memory.js";
export type { Journal, JournalApi, JournalOptions, JournalPage, NumberedRecord, Timeline } from "./journal/types.js";
export type * from "./records/activity.js";
export type * from "./records/compress.js";
export type * from "./records/journal.js";
export type * from "./records/redact.js";
export type * from "./records/session.js";
export type * from "./session-types.js";
export { memoryStore } from "./stores/memory.js";
export type * from "./types.js";
