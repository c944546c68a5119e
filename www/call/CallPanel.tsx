import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../../pkg/records/activity.js";
import { core } from "../app/client.js";
import { useAnswer } from "../app/useAnswer.js";
import type { CallView } from "../protocol.js";
import { Compare } from "../text/Compare.js";
import { visible } from "../text/layout.js";
import { Verdict } from "../text/Verdict.js";
import { counted, duration } from "../ui/format.js";
import { CopyButton, IconButton, StateIcon } from "../ui/Icon.js";
import { Tabs } from "../ui/Tabs.js";
import { BlockView } from "./BlockView.js";
import { Details } from "./Details.js";
import { FileDiff } from "./DiffView.js";
import { Markdown } from "./Markdown.js";

type Tab = "changes" | "content" | "output" | "details";

/** The tabs that a call has something for, the most telling first. */
function tabsOf({ diffs, presentation }: Row): Partial<Record<Tab, string>> {
  return {
    ...(diffs && { changes: "Changes" }),
    ...(presentation && { content: "Content" }),
    output: "Output",
    details: "Arguments",
  };
}

function Output({ row, comparison, isCut }: CallView): JSX.Element {
  const { report, state } = row;
  const hasLeaked = report?.gate.signal === "failure" && Boolean(comparison?.received.marks.length);
  const summary = row.result_detail ?? row.error_summary ?? row.result_summary;
  return (
    <>
      {report && <Verdict report={report} fetched={row.tokens_fetched} />}
      {hasLeaked && (
        <p class="dropped leak">
          <b>The model probably saw these credentials.</b> Only this copy is masked: the call failed, and no shell
          prefix filtered its output.
        </p>
      )}
      {isCut && <p class="dropped">The journal keeps the first 64 KiB of a text. The model was sent more.</p>}
      {comparison ? (
        <Compare comparison={comparison} findings={report?.findings ?? []} masks={report?.masks ?? 0} />
      ) : summary ? (
        <section class="sheet" aria-label="Result" tabIndex={0}>
          {row.result_format === "markdown" ? <Markdown text={summary} /> : <pre>{visible(summary)}</pre>}
        </section>
      ) : (
        <p class="empty">{state === "running" ? "The call is still running." : "No output was recorded."}</p>
      )}
    </>
  );
}

function Sheet({ tab, row }: { tab: Tab; row: Row }): JSX.Element {
  return (
    <section class="sheet" aria-label={tabsOf(row)[tab]} tabIndex={0}>
      {tab === "details" && <Details row={row} />}
      {tab === "content" && row.presentation?.map((block) => <BlockView block={block} />)}
      {tab === "changes" && row.diffs?.map((diff) => <FileDiff diff={diff} />)}
      {tab === "changes" && row.omitted_diffs && <p class="dim">And {counted(row.omitted_diffs, "more file")}.</p>}
    </section>
  );
}

interface Props {
  source: string;
  id: string;
  revision: number;
  link: string;
  onClose(): void;
}

export function CallPanel({ source, id, revision, link, onClose }: Props): JSX.Element {
  // A call that has ended does not change, and its original need not be fetched again.
  const [ended, setEnded] = useState<{ id: string; revision: number }>();
  const asOf = ended?.id === id ? ended.revision : revision;
  const { value, error, isStale } = useAnswer(() => core.call(source, id), [source, id, asOf]);
  if (value && !isStale && value.row.state !== "running" && ended?.id !== id) setEnded({ id, revision });
  const [chosen, choose] = useState<Tab>();

  const names = value ? tabsOf(value.row) : {};
  const tab = chosen && names[chosen] ? chosen : (Object.keys(names)[0] as Tab);
  const row = value?.row;
  return (
    <section class="panel" aria-label="Call" aria-busy={isStale}>
      <div class="bar">
        {row && <Tabs label="Parts of the call" id="part" names={names} selected={tab} onSelect={choose} />}
        {row && <StateIcon state={row.state} />}
        <h2 title={row?.label}>
          {row && visible(row.operation)} <code>{visible(row?.label ?? "")}</code>
        </h2>
        {row?.duration_ms !== undefined && <span class="dim">{duration(row.duration_ms)}</span>}
        <CopyButton icon="link" label="Copy a link to this call" text={link} />
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {value && row ? (
        <div class="view" role="tabpanel" id="part" aria-label={names[tab]} key={row.invocation_id}>
          {tab === "output" ? <Output {...value} /> : <Sheet tab={tab} row={row} />}
        </div>
      ) : (
        !isStale && <p class="empty">{error ?? "This source has no such call. It may have left the journal."}</p>
      )}
    </section>
  );
}
