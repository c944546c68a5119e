import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../../pkg/records/activity.js";
import { core } from "../app/client.js";
import { useAnswer } from "../app/useAnswer.js";
import type { CallView } from "../protocol.js";
import { visible } from "../text/layout.js";
import { counted, duration, toolName } from "../ui/format.js";
import { CopyButton, IconButton, StateIcon } from "../ui/Icon.js";
import { Tabs } from "../ui/Tabs.js";
import { BlockView } from "./BlockView.js";
import { Details } from "./Details.js";
import { FileDiff } from "./DiffView.js";
import { Exposures, Output } from "./Output.js";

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

function Sheet({ tab, call }: { tab: Tab; call: CallView }): JSX.Element {
  const { row } = call;
  return (
    <section class="sheet" aria-label={tabsOf(row)[tab]} tabIndex={0}>
      {tab === "details" && <Details call={call} />}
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
  isLoading: boolean;
  /** Gives the address of a call. */
  linkTo(call: string): string;
  onClose(): void;
}

/** A cancelled call's result may still come, and so may an original that was out of reach. */
const isFinal = ({ row, comparisons }: CallView): boolean =>
  row.state !== "running" &&
  row.state !== "cancelled" &&
  comparisons.every(({ original }) => original !== "unreachable");

export function CallPanel({ source, id, revision, isLoading, linkTo, onClose }: Props): JSX.Element {
  // A call that is final does not change, and its original need not be fetched again.
  const [ended, setEnded] = useState<{ id: string; revision: number }>();
  const asOf = ended?.id === id ? ended.revision : revision;
  const { value, error, isStale } = useAnswer(() => core.call(source, id), [source, id, asOf]);
  if (value && !isStale && !isLoading && isFinal(value) && ended?.id !== id) setEnded({ id, revision });
  const [chosen, choose] = useState<Tab>();

  const names = value ? tabsOf(value.row) : {};
  const tab = chosen && names[chosen] ? chosen : (Object.keys(names)[0] as Tab);
  const row = value?.row;
  return (
    <section class="panel" aria-label="Call" aria-busy={isStale}>
      <div class="bar">
        {row && <Tabs label="Parts of the call" id="part" names={names} selected={tab} onSelect={choose} />}
        {row && <StateIcon state={row.state} />}
        <h2 title={row && `${toolName(row)} ${row.label ?? ""}`}>
          {row && visible(toolName(row))} <code>{visible(row?.label ?? "")}</code>
        </h2>
        {row?.duration_ms !== undefined && <span class="dim">{duration(row.duration_ms)}</span>}
        <CopyButton icon="link" label="Copy a link to this call" text={linkTo(id)} />
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {value && row ? (
        <div class="view" role="tabpanel" id="part" aria-label={names[tab]} key={row.invocation_id}>
          <Exposures row={row} />
          {tab === "output" ? <Output call={value} linkTo={linkTo} /> : <Sheet tab={tab} call={value} />}
        </div>
      ) : (
        <p class="empty">
          {error ?? (isStale || isLoading ? "Loading…" : "This source has no such call. It may have left the journal.")}
        </p>
      )}
    </section>
  );
}
