/** `toolweir/node`: everything of `toolweir`, and what needs a file system. */
export * from "./entry/node.js";
export { type FileJournalOptions, fileJournal } from "./journal/file.js";
export { viewerPage } from "./server/viewer-page.js";
export { fileStore } from "./stores/file.js";
