/** `toolweir/browser`: everything of `toolweir`, and the store that outlives a page. */
export * from "./entry/browser.js";
export { indexedDbStore } from "./stores/indexeddb.js";
