import type { Engine } from "../core/engine.js";
import { codeOf, fail, messageOf } from "../errors.js";
import type { Observer } from "../journal/observer.js";
import type { Invocation, Row } from "../records/activity.js";
import { Counters, eventJson } from "./counters.js";
import type { Parents } from "./frame.js";
import type { Activity, ActivityApi, OperationDetails, Receipt, RowNode } from "./types.js";
import { wrap } from "./wrap.js";

const countersOf = new WeakMap<Activity, Counters>();

export function activityApi(engine: Engine, observer: Observer, parents: Parents): ActivityApi {
  const { runtime } = engine;
  const checked = (event: unknown): string => engine.checked(eventJson(event));
  return {
    wrap(operation, fn, options = {}) {
      const counters = options.activity ? countersOf.get(options.activity) : observer.counters;
      if (!counters) throw fail("invalid_option", "activity: expected what weir.activity() gave");
      return wrap({ observer, counters, parents }, operation, fn, options);
    },

    activity: () => activity(new Counters(engine)),

    collector() {
      const [collector, core] = runtime.call((core) => [new core.api.Collector(), core] as const);
      return {
        accept(event) {
          const json = asEvent(() => checked(event));
          runtime.call(() => collector.accept(core.input(json)), core);
          return event;
        },
      };
    },

    eventError(event) {
      try {
        const json = checked(event);
        return runtime.call((core) => core.api.eventError(core.input(json)));
      } catch (error) {
        return messageOf(error);
      }
    },

    fitEvent: (event) => JSON.parse(runtime.call((core) => core.api.fitEvent(core.input(checked(event))))),

    isVisibleEvent: (event) => runtime.call((core) => core.api.isVisibleEvent(core.input(checked(event)))),

    rows(events, { close = false, bounded = true } = {}) {
      const lines = Array.from(events, eventJson).join("\n");
      const flat: Omit<Receipt, "rows"> & { rows: Row[] } = JSON.parse(
        runtime.call((core) => core.api.rows(core.input(lines), close, bounded)),
      );
      return { ...flat, rows: nested(flat.rows) };
    },
  };
}

/** Text past the input limit is far past an event's. */
function asEvent(json: () => string): string {
  try {
    return json();
  } catch (error) {
    throw codeOf(error) === "too_large" ? fail("invalid_event", messageOf(error)) : error;
  }
}

function activity(counters: Counters): Activity {
  const starts = new WeakMap<Invocation, OperationDetails & { startedAtMs: number }>();
  const inherited = <Details extends OperationDetails>(call: Invocation, details: Details): Details => ({
    ...starts.get(call),
    ...details,
  });
  const made: Activity = {
    invocation: (parentId) => counters.invocation(parentId),

    startEvent(call, details) {
      const { operation, presenter, classification, groupToken, endOnly, workspaceRoot } = details;
      const startedAtMs = Date.now();
      const event = counters.start(eventJson(call), counters.operation(details), details, startedAtMs);
      starts.set(call, { operation, presenter, classification, groupToken, endOnly, workspaceRoot, startedAtMs });
      return JSON.parse(event);
    },

    contentEvent(call, details, presentation) {
      const operation = counters.operation(inherited(call, details));
      return JSON.parse(counters.content(eventJson(call), operation, blocksOf(presentation), Date.now()));
    },

    terminalEvent(call, given) {
      const details = inherited(call, given);
      return JSON.parse(counters.terminal(eventJson(call), counters.operation(details), details, Date.now()));
    },
  };
  countersOf.set(made, counters);
  return made;
}

function blocksOf(presentation: unknown): unknown {
  if (Array.isArray(presentation)) return presentation;
  const { blocks, ...rest } = Object(presentation);
  if (Array.isArray(blocks) && Object.keys(rest).length === 0) return blocks;
  throw fail("invalid_event", "a presentation is an array of blocks, or { blocks } and nothing else");
}

function nested(rows: Row[]): RowNode[] {
  const levels: RowNode[][] = [[]];
  for (const row of rows) {
    const node = { ...row, children: [] };
    levels[row.depth]?.push(node);
    levels[row.depth + 1] = node.children;
  }
  return levels[0] ?? [];
}
