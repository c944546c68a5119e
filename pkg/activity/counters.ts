import type { Engine } from "../core/engine.js";
import { toJson } from "../core/json.js";
import { fail } from "../errors.js";
import type { Invocation } from "../records/activity.js";
import { type Bounds, clip, sample } from "./sample.js";
import type { FileChange, OperationDetails, StartDetails, TerminalDetails } from "./types.js";

/** Numbers a block of calls, and has the core make their events. Calls, operations and events are JSON text here. */
export class Counters {
  invocations = 0;
  events = 0;
  readonly #engine: Engine;
  #knownBounds: Bounds | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  invocation(parentId?: string | null): Invocation {
    // `randomUUID` is several times faster, but a page has it only in a secure context.
    const id = globalThis.crypto?.randomUUID?.() ?? this.#engine.runtime.call(({ api }) => api.invocationId());
    const call: Invocation = { invocation_id: id, invocation_sequence: ++this.invocations };
    if (parentId !== undefined && parentId !== null) call.parent_invocation_id = parentId;
    return call;
  }

  operation(details: OperationDetails): string {
    const { operation, presenter, classification, groupToken, endOnly, workspaceRoot } = details;
    const names = { operation: this.#text(operation), groupToken: this.#text(groupToken) };
    return eventJson({ ...names, presenter, classification, endOnly, workspaceRoot });
  }

  start(call: string, operation: string, details: Partial<StartDetails>, now: number): string {
    const { label, groupHead } = details;
    const opening = eventJson({
      extension: this.#text(details.extension),
      symbol: this.#text(details.symbol),
      label: this.#text(label),
      phrase: this.#text(details.phrase),
      args: sample(details.args, this.#bounds),
      summaryFormat: details.summaryFormat,
      groupHead: this.#text(groupHead === true ? (label ?? details.operation) : groupHead || undefined),
      resources: details.resources,
    });
    return this.#counted(this.#engine.call((weir) => weir.startEvent(call, operation, opening, this.events, now)));
  }

  content(call: string, operation: string, blocks: unknown, now: number): string {
    const json = this.#engine.checked(eventJson(blocks));
    return this.#counted(this.#engine.call((weir) => weir.contentEvent(call, operation, json, this.events, now)));
  }

  terminal(call: string, operation: string, details: Partial<TerminalDetails>, now: number): string {
    const patch = details.presenter === "patch" && !details.changes ? changesIn(details.result) : undefined;
    const ending = eventJson({
      outcome: details.outcome,
      startedAtMs: Math.max(0, Math.round(details.startedAtMs ?? now)),
      result: sample(patch?.map(({ path }) => path) ?? details.result, this.#bounds),
      error: sample(details.error, this.#bounds),
      resultFormat: details.resultFormat,
      changes: (patch ?? details.changes)?.map(({ path, before, after }) => ({
        path,
        before: before ?? "",
        after: after ?? "",
      })),
    });
    this.#engine.checked(ending);
    return this.#counted(this.#engine.call((weir) => weir.terminalEvent(call, operation, ending, this.events, now)));
  }

  #counted(event: string): string {
    this.events++;
    return event;
  }

  #text(text: unknown): unknown {
    return typeof text === "string" ? clip(text, this.#bounds) : text;
  }

  get #bounds(): Bounds {
    if (!this.#knownBounds) {
      const [nodes = 0, shown = 0, read = 0] = this.#engine.runtime.call(({ api }) => api.summaryBounds());
      this.#knownBounds = { nodes, shown, read };
    }
    return this.#knownBounds;
  }
}

/** What has no JSON form, such as a cycle, is no event and no part of one. */
export function eventJson(value: unknown): string {
  try {
    return toJson(value);
  } catch {
    throw fail("invalid_event", "an event must be plain JSON data");
  }
}

function changesIn(result: unknown): FileChange[] | undefined {
  const isText = (text: unknown): boolean => typeof text === "string";
  const isChange = (item: Partial<FileChange> | null | undefined): item is FileChange =>
    isText(item?.path) && (isText(item?.before) || isText(item?.after));
  try {
    const items = Array.isArray(result) ? result : [result];
    return items.length > 0 && items.every(isChange) ? items : undefined;
  } catch {
    return undefined;
  }
}
