/** `toolweir/otel`: calls as `execute_tool` spans, by OpenTelemetry's conventions for generative AI. */
import { type Attributes, context, type Span, SpanKind, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import type { EventPlace, Sink } from "./activity/types.js";
import type { ActivityEvent } from "./records/activity.js";

/** How many calls are remembered, running and ended each, so that a call that never ends leaks nothing. */
const REMEMBERED_CALLS = 4096;

export interface OtelOptions {
  /** Adds the masked summaries of arguments, results and errors, which the conventions leave to opt-in. */
  captureContent?: boolean | undefined;
}

/** A sink that makes one span for each call, under its parent's or else under the active one. */
export function otelSink(tracer: Tracer, { captureContent = false }: OtelOptions = {}): Sink {
  const running = new Map<string, Span>();
  /** A subagent in the background makes calls after its own has ended. */
  const ended = new Map<string, Span>();

  /** The conventions ask for JSON. A text, or a value that had to be cut, goes as a JSON string. */
  function content(summary: string | undefined, detail: string | undefined): string | undefined {
    const text = captureContent && summary !== undefined ? (detail ?? summary) : undefined;
    try {
      return text === undefined || typeof JSON.parse(text) === "object" ? text : JSON.stringify(text);
    } catch {
      return JSON.stringify(text);
    }
  }

  function start(event: ActivityEvent, place: EventPlace | undefined): Span {
    const parentId = event.parent_invocation_id ?? "";
    const parent = running.get(parentId) ?? ended.get(parentId);
    const attributes: Attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": event.operation,
      "gen_ai.tool.type": event.extension ? "extension" : "function",
      "gen_ai.tool.call.id": event.invocation_id,
      "gen_ai.tool.call.arguments": content(event.argument_summary, event.detail),
      ...placed(place),
    };
    const startTime = new Date(event.observed_at - (event.duration_ms ?? 0));
    const options = { kind: SpanKind.INTERNAL, startTime, attributes: defined(attributes) };
    const within = parent ? trace.setSpan(context.active(), parent) : context.active();
    return tracer.startSpan(`execute_tool ${event.operation}`, options, within);
  }

  function end(span: Span, event: ActivityEvent, place: EventPlace | undefined): void {
    const { report } = event;
    span.setAttributes(
      defined({
        "error.type": event.failed ? "tool_error" : undefined,
        "gen_ai.tool.call.result": content(event.result_summary, event.detail),
        ...placed(place),
        "toolweir.outcome": event.failed ? "failed" : event.cancelled ? "cancelled" : "succeeded",
        "toolweir.kind": report?.kind,
        "toolweir.tokens.before": report?.tokens_before,
        "toolweir.tokens.after": report?.tokens_after,
        "toolweir.alias": report?.alias ?? undefined,
        "toolweir.masks": report?.masks,
      }),
    );
    const message = captureContent ? event.error_summary : undefined;
    if (event.failed) span.setStatus({ code: SpanStatusCode.ERROR, message });
    span.end(new Date(event.observed_at));
  }

  return (event, place) => {
    const id = event.invocation_id;
    if (event.phase === "content" || ended.has(id)) return;
    const span = running.get(id) ?? start(event, place);
    if (event.phase === "start") return remember(running, id, span)?.end();
    running.delete(id);
    remember(ended, id, span);
    end(span, event, place);
  };
}

function placed({ session, scope, callId }: EventPlace = {}): Attributes {
  return defined({ "gen_ai.conversation.id": session, "gen_ai.tool.call.id": callId, "toolweir.scope": scope });
}

/** Gives the span that had to make room. */
function remember(spans: Map<string, Span>, id: string, span: Span): Span | undefined {
  spans.set(id, span);
  const [oldest] = spans.size > REMEMBERED_CALLS ? spans : [];
  if (oldest) spans.delete(oldest[0]);
  return oldest?.[1];
}

function defined(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
}
