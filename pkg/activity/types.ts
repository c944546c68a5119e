import type {
  ActivityEvent,
  Block,
  Classification,
  Counts,
  Format,
  Invocation,
  Outcome,
  Presenter,
  Row,
} from "../records/activity.js";

/** Where an event stands in an agent's session. It is kept beside the event, never in it. */
export interface EventPlace {
  session?: string | undefined;
  /** `tN/iM/fK`. */
  scope?: string | undefined;
  /** The model's own id for the call. */
  callId?: string | undefined;
}

/** Takes each event. It is never awaited, and whatever it throws or rejects with is dropped. */
export type Sink = (event: ActivityEvent, place: EventPlace) => unknown;

/** What all events of a call have in common. A later event takes what it leaves out from the call's start. */
export interface OperationDetails {
  /** The tool's name. */
  operation: string;
  /** By default `generic`. */
  presenter?: Presenter | undefined;
  classification?: Classification | undefined;
  /** Neighbouring calls with the same token are shown as one group. */
  groupToken?: string | undefined;
  /** Keeps the call out of sight until it ends. */
  endOnly?: boolean | undefined;
  /** Paths under it are shown relative. */
  workspaceRoot?: string | undefined;
}

export interface StartDetails extends OperationDetails {
  /** The plug-in or server that provides the tool. */
  extension?: string | undefined;
  /** The tool's name within its extension. */
  symbol?: string | undefined;
  /** What the call is about, such as a command or a path. */
  label?: string | undefined;
  /** What it is for, in words. */
  phrase?: string | undefined;
  /** Any value. Only a bounded part of it is read. */
  args?: unknown;
  /** Makes the call the head of its group. A string is the group's title. */
  groupHead?: boolean | string | undefined;
  summaryFormat?: Format | undefined;
  /** Files and addresses, beside those that the arguments name. */
  resources?: string[] | undefined;
}

/** A file's text before and after a call. A file that is new or deleted has no text on one side. */
export interface FileChange {
  path: string;
  before?: string | null | undefined;
  after?: string | null | undefined;
}

export interface TerminalDetails extends OperationDetails {
  outcome: Outcome;
  /** In epoch milliseconds. By default the time of the call's start. */
  startedAtMs?: number | undefined;
  /** Any value. Under the `patch` presenter, a `FileChange` or an array of them gives the diffs. */
  result?: unknown;
  error?: unknown;
  resultFormat?: Format | undefined;
  /** The files that the call changed. Each becomes a diff. */
  changes?: FileChange[] | undefined;
}

/** The counters for one block of tool calls. Its events are returned, not sent to the sink. */
export interface Activity {
  invocation(parentId?: string | null): Invocation;
  startEvent(call: Invocation, details: StartDetails): ActivityEvent;
  /** Replaces the call's whole presentation. One past a limit is refused with the code `invalid_event`. */
  contentEvent(call: Invocation, details: OperationDetails, presentation: Block[] | { blocks: Block[] }): ActivityEvent;
  terminalEvent(call: Invocation, details: TerminalDetails): ActivityEvent;
}

export interface Collector {
  /** Returns the event, or throws with a code. A rejected event changes nothing. */
  accept<Event>(event: Event): Event;
}

export interface WrapOptions<Args extends unknown[] = unknown[]>
  extends Omit<StartDetails, "operation" | "args" | "label">,
    Pick<TerminalDetails, "resultFormat"> {
  /** What the call is about, or a function that says so from its arguments. */
  label?: string | ((...args: Args) => string) | undefined;
  /** Whose counters number the events. By default the weir's own. */
  activity?: Activity | undefined;
}

export interface RowsOptions {
  /** Settles the calls that are still running as cancelled. */
  close?: boolean | undefined;
  /** `false` gives every row. By default there are at most 128, in 64 KiB. */
  bounded?: boolean | undefined;
}

export interface RowNode extends Row {
  /** The calls that it made, then the rest of the group that it heads. */
  children: RowNode[];
}

export interface Receipt {
  rows: RowNode[];
  /** The calls by state, the omitted ones too. */
  counts: Counts;
  /** How many rows had to go. Failures are the last. */
  omitted: number;
}

export interface ActivityApi {
  /** `fn`, with a start and a terminal sent to the sink. The caller gets the very same value or exception. */
  wrap<This, Args extends unknown[], Result>(
    operation: string,
    fn: (this: This, ...args: Args) => Result,
    options?: WrapOptions<Args>,
  ): (this: This, ...args: Args) => Result;
  activity(): Activity;
  collector(): Collector;
  /** `undefined` for a valid event, else the violation. */
  eventError(event: unknown): string | undefined;
  /** A copy that fits 256 KiB, at the price of whole diff bodies, heaviest first. */
  fitEvent(event: ActivityEvent): ActivityEvent;
  /** Whether the event may be shown as progress. */
  isVisibleEvent(event: ActivityEvent): boolean;
  rows(events: Iterable<ActivityEvent>, options?: RowsOptions): Receipt;
}
