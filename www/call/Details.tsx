import type { JSX } from "preact";
import type { CallView } from "../protocol.js";
import { visible } from "../text/layout.js";
import { clock } from "../ui/format.js";
import { Markdown } from "./Markdown.js";

/** A string as it reads, not as JSON spells it. Arguments that were cut, or are no object, stay as they came. */
function argumentsOf(text: string): [string, string][] {
  try {
    const entries = text.startsWith("{") ? Object.entries(JSON.parse(text)) : [["arguments", text]];
    return entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  } catch {
    return [["arguments", text]];
  }
}

function Facts({ facts }: { facts: [string, string | undefined][] }): JSX.Element {
  return (
    <dl>
      {facts.map(
        ([name, value]) =>
          value !== undefined && (
            <>
              <dt>{visible(name)}</dt>
              <dd>{visible(value)}</dd>
            </>
          ),
      )}
    </dl>
  );
}

/** A call's arguments, and what else is known of it. */
export function Details({ call }: { call: CallView }): JSX.Element {
  const { row } = call;
  const given = call.arguments ?? row.argument_detail ?? row.argument_summary;
  const isMarkdown = row.summary_format === "markdown";
  return (
    <>
      <h3>Arguments</h3>
      {given ? <Facts facts={argumentsOf(given)} /> : <p class="dim">None were recorded.</p>}
      <h3>Call</h3>
      {isMarkdown && <Markdown text={[row.label, row.phrase].filter(Boolean).join("\n\n")} />}
      <Facts
        facts={[
          ["Tool", row.operation],
          ["About", given || isMarkdown ? undefined : row.label],
          ["Purpose", isMarkdown ? undefined : row.phrase],
          ["Provider", row.extension],
          ["Resources", row.resources?.join("\n")],
          ["Effect", row.classification === "generic" ? undefined : row.classification],
          ["Started", `${new Date(row.started_at).toDateString()} ${clock(row.started_at)}`],
          ["Session", row.session],
          ["Scope", row.scope],
          ["Subagent", row.agent_id],
          ["The model's id", call.call_id ?? undefined],
          ["Invocation", row.invocation_id],
        ]}
      />
    </>
  );
}
