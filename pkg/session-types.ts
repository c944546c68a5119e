import type { Cursor, TurnState } from "./records/session.js";

/** Free-form JSON under keys such as `session_workspace`. */
export type Context = Record<string, unknown>;

/** Says what is true at this moment. It is called for each view, and left out if it throws or gives a promise. */
export type Source<Value = unknown> = (context: Context) => Value | null | undefined;

export interface SessionOptions {
  /** Which of the weir's sessions. By default a new one, with a UUID. A saved session keeps its own. */
  id?: string | undefined;
  /** What `save()` gave. */
  saved?: string | undefined;
  /** Every key of each is deep-merged into the context, in order. */
  contributors?: Source<Context>[] | undefined;
  /** Merged in as `session_env`. */
  env?: Source | undefined;
  /** Merged in as `session_resources`. */
  resources?: Source | undefined;
  /** Merged in as `session_routing`. */
  routing?: Source | undefined;
}

export interface TurnEnding<Answer> {
  answer?: Answer;
  userRequest?: unknown;
  turnSummary?: unknown;
}

export interface Session {
  /** What the `session` option of other calls takes. */
  readonly id: string;
  /**
   * For sessions that are kept outside this process: waits until this one's changes are there, and takes what other
   * processes have added.
   */
  sync(): Promise<void>;
  readTurnState(): TurnState;
  /** Sets some keys, and gives the new state. */
  setTurnState(changes: Partial<TurnState>): TurnState;
  /** Replaces the state with what `swap` makes of it, and gives that. */
  swapTurnState<Args extends unknown[]>(
    swap: (state: TurnState, ...args: Args) => Partial<TurnState>,
    ...args: Args
  ): TurnState;
  /** `tN/iM/fK`. */
  scope(): string;
  cursor(): Cursor;
  /** A copy of `context` with `session_turn` and `session_scope` from the live counters. */
  stampCursor(context: Context): Context;
  /** The stable context, stamped. */
  current(): Context;
  /** A copy of `context` with every source merged in, masked and stamped. By default of `current()`. */
  enrich(context?: Context): Context;
  /** What the model is shown, as frozen data. */
  snapshot(): Readonly<Context>;
  /** The snapshot as JSON between `<context>` and `</context>`. */
  renderBlock(): string;
  renderBlock<Rendered>(renderer: (view: { ctx: Context; warnings: string[] }) => Rendered): Rendered;
  finalizeTurn<Answer>(ending?: TurnEnding<Answer>): { answer: Answer | undefined; blocked: false; warnings: string[] };
  /** JSON text with every secret masked, for the `saved` option. */
  save(): string;
}

export interface SessionApi {
  session(options?: SessionOptions): Session;
}
