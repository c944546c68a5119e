import type { ActivityApi, Sink } from "./activity/types.js";
import type { MaskKey } from "./core/mask-key.js";
import type { StatePlace } from "./core/states.js";
import type { Journal, JournalApi } from "./journal/types.js";
import type { CompressResult, Finding } from "./records/compress.js";
import type * as core from "./records/options.js";
import type { Explanation } from "./records/redact.js";
import type { SessionApi } from "./session-types.js";

/** The name of an original: a positive integer of at most 15 digits. */
export type Alias = number;

export type MaybePromise<T> = T | Promise<T>;

/** One of the core's option types, with any of its fields left out. */
type Given<T> = { [Key in keyof T]?: T[Key] | undefined };

/** `exists` refreshes the expiry. `conflict` means that other content is there, and stays. */
export type PutOutcome = "stored" | "exists" | "conflict";

/** Keeps redacted originals by alias. Eviction is its own business, and whatever it returns is checked. */
export interface Store {
  get(alias: Alias): MaybePromise<string | null | undefined>;
  /** If this throws, only lossless steps are applied. */
  put(alias: Alias, text: string): MaybePromise<PutOutcome>;
  delete?(alias: Alias): MaybePromise<unknown>;
  clear?(): MaybePromise<unknown>;
  /** Keeps sessions' state beside the originals, unless the weir is given another place for it. */
  readonly sessions?: SessionStore | undefined;
  /** @internal Lets another thread open the same files. */
  readonly files?: [folder: string, options: StoreOptions] | undefined;
}

/** Keeps each session's state, a small JSON text without secrets. A `Map` is one. Eviction is its own business. */
export interface SessionStore {
  get(key: string): MaybePromise<string | null | undefined>;
  set(key: string, state: string): MaybePromise<unknown>;
  /** For a store that several processes share: waits until no other has `key`, and gives the function that frees it. */
  lock?(key: string): MaybePromise<() => MaybePromise<unknown>>;
}

export interface StoreOptions {
  /** Past this, the least recently used entries go. By default 256 MiB. */
  maxBytes?: number | undefined;
  /** How long an entry stays after it was last stored or read. By default 7 days. */
  ttlMs?: number | undefined;
}

/** The two ends of a text that is past the input limit, each of `limits.endBytes`. */
export interface Ends {
  head: string;
  tail: string;
  size: number;
}

/** Gives a file, or its ends if it is larger than `limits.maxInputBytes`, or nothing. */
export type ReadFile = (path: string, limits: Limits) => MaybePromise<string | Uint8Array | Ends | null | undefined>;

/** Gives redacted prose back shorter, or nothing to leave it as it is. `rate` is the share to keep. */
export type ProseService = (text: string, options: { rate: number }) => MaybePromise<string | undefined>;

export interface LimitOptions extends Given<core.Limits> {}

/** The limits in force. */
export interface Limits {
  readonly maxInputBytes: number;
  readonly maxChars: number | null;
  readonly proseMaxChars: number;
  readonly commandChars: number;
  /** How much of each end of an oversized text `excerpt` needs. */
  readonly endBytes: number;
  /** A good `pageBytes` for a fetch by a model. */
  readonly pageBytes: number;
}

/** A credential format of your own. */
export interface Rule extends Pick<core.UserRule, "id">, Partial<Omit<core.UserRule, "id" | "pattern">> {
  /** A regular expression. If it has a group named `secret`, only that is masked. */
  pattern: string | RegExp;
}

/** Calls whose output is masked but never made smaller. In each pattern, `*` stands for any text. */
export interface Exempt extends Partial<core.Exempt> {}

/** What to fold and to keep in the output of your own tool. */
export interface Filter extends Given<Omit<core.Filter, "fold" | "keep">> {
  /** A line that holds a match is left out under a marker. */
  fold?: (string | RegExp)[] | undefined;
  /** A line that holds a match stays, whatever else would fold it. */
  keep?: (string | RegExp)[] | undefined;
}

export interface WeirOptions
  extends Given<Omit<core.Config, "rules" | "allow" | "exempt" | "filters" | "prose" | "limits">> {
  /** Where originals go. By default in memory; `null` means none, so lossless steps only. */
  store?: Store | null | undefined;
  /** Where sessions' state goes. By default beside the records of a `fileJournal`, or the store's, or else in memory. */
  sessions?: SessionStore | undefined;
  /** @internal The same in files, for a user who has switched the journal off. It gets no prompt or answer. */
  statePlace?: StatePlace | undefined;
  /**
   * The key behind the tags in sessions' masks: a long random string, to be kept as a secret. By default each weir makes
   * its own, and a session that has masked something keeps that in its state.
   */
  maskKey?: string | undefined;
  /** @internal The same from elsewhere, such as toolweir's home, when it is first needed. */
  findMaskKey?: (() => MaskKey | undefined) | undefined;
  /** @internal For a server: has a call outside any session recorded after its reply. */
  later?: ((work: () => void) => unknown) | undefined;
  /** @internal For a weir whose records go to another's journal: whether that keeps no texts. */
  keepsOnlyMetadata?: boolean | undefined;
  /** @internal Beside `readFile`: a folder's names, with `/` after a folder's. */
  listFolder?: ((path: string) => string[]) | undefined;
  /** @internal Writes a file for the agent to read, or deletes it. */
  leaveFile?: ((path: string, text: string | null) => void) | undefined;
  /** An environment, such as `process.env`: credential-named variables that look like secrets join `secrets`. */
  env?: Record<string, string | undefined> | undefined;
  rules?: Rule[] | undefined;
  /** What is never masked. */
  allow?: (string | RegExp)[] | undefined;
  exempt?: Exempt | undefined;
  filters?: Filter[] | undefined;
  /** Shortens prose: the URL of a service with `/v1/compress`, or a function. */
  prose?: string | ProseService | undefined;
  /** Lets `hook` see a persisted output, a file about to be overwritten, and in a session the files behind a result. */
  readFile?: ReadFile | undefined;
  limits?: LimitOptions | undefined;
  /** Takes the events of `compress`, `hook` and wrapped functions. */
  sink?: Sink | undefined;
  /** Keeps those events as records. With none, `createHandler` starts one in memory; `null` forbids that. */
  journal?: Journal | null | undefined;
}

/** Hints may be missing: formats are recognised by their content. */
export interface CompressOptions extends Given<core.CompressOptions> {
  /** For the call's events: when the tool began, in epoch milliseconds. */
  startedAtMs?: number | undefined;
  /**
   * Says that a hook, here or in a process that shares this one's sessions, will report this command. The savings then go on
   * that call, and no other is recorded. `sentChars` is how much of the text the agent would have sent unfiltered.
   */
  beforeHook?: { sentChars: number } | undefined;
}

export interface GetOptions extends Given<core.GetOptions> {}

export interface RedactTextOptions {
  /** The conversation that the text is shown in. */
  session?: string | undefined;
}

export interface Redaction {
  text: string;
  findings: Finding[];
}

export interface Extraction {
  /** What the model would be shown: one text, or one for each text block. */
  texts: string[];
  /** The response as JSON text, with `texts` in place of the extracted ones and all else as it was. */
  rebuild(texts: string[]): string;
}

/** A hook event's JSON text, or its bytes, whole or as they arrive. */
export type HookInput = string | Uint8Array | AsyncIterable<Uint8Array>;

export interface HookOptions {
  /** Whose event it is. By default Claude Code's, and outside Node no other's. */
  agent?: "claude" | "opencode" | "pi" | "gemini" | "copilot" | "codex" | undefined;
  /** `false` leaves `readFile` unused, for an event that came over a network. */
  readFiles?: boolean | undefined;
  /** For the events of a replay: when it happened, in epoch milliseconds. By default now. */
  at?: number | undefined;
  /** Whether the model gets the session's `<context>` block when it starts, resumes or has been compacted. */
  context?: boolean | undefined;
  /** What the user should know. The agent shows each once in a session, and not to the model. */
  notices?: string[] | undefined;
  /** @internal Reads the event in bounded memory, as if it were past the input limit. */
  clips?: boolean | undefined;
}

export interface CompressionApi {
  readonly limits: Limits;
  /** Masks and shrinks a tool's result. Input past the limit is refused with the code `too_large`. */
  compress(text: string, options?: CompressOptions): Promise<CompressResult>;
  /** An original, or part of it; without options, byte for byte. `undefined` if unknown, expired or damaged. */
  get(alias: Alias | string, options?: GetOptions): Promise<string | undefined>;
  /** Redacts a text, stores it, and gives its alias. */
  put(text: string): Promise<Alias>;
  /** What to show a model of a text that is past the limit: its redacted head and tail, and a notice. */
  excerpt(text: string | Ends): string;
  /** The original JSON or NDJSON, minified, from its lossless form alone. */
  expand(compressed: string): string;
  /** Cuts once, on a code-point boundary, and appends `…`, within `limit` bytes. */
  boundedText(text: string, limit: number): string;
  estimateTokens(text: string): number;
}

export interface RedactionApi {
  /** Findings never hold the secret. */
  redactText(text: string, options?: RedactTextOptions): Redaction;
  /** Each candidate for a credential, and why it is masked or left. It never holds a value. */
  explain(text: string): Explanation[];
  /** Masks text as it comes, however it is cut into chunks. */
  redactStream(): TransformStream<string, string>;
  /** A redacted copy of a JSON-like value. */
  redact(value: unknown): unknown;
}

export interface HookApi {
  /** The reply's JSON text, or `undefined` for "no change". No event makes it throw, whatever its size. */
  hook(event: HookInput, options?: HookOptions): Promise<string | undefined>;
  /** Finds the text in a tool's response. A shape that is not known gives `undefined`. */
  extractToolText(responseJson: string): Extraction | undefined;
  /** Tries `tool_response` first, then the plain `tool_output` that older producers send. */
  extractHookText(responseJson: string | null | undefined, toolOutput?: string | null): Extraction | undefined;
  /** The reply that replaces a tool's output. */
  hookReply(updatedJson: string): string;
}

export interface Weir extends CompressionApi, RedactionApi, HookApi, ActivityApi, SessionApi, JournalApi {}
