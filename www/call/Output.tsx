import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../../pkg/records/activity.js";
import type { Exposure } from "../../pkg/records/redact.js";
import type { CallView } from "../protocol.js";
import { Compare } from "../text/Compare.js";
import { visible } from "../text/layout.js";
import { Verdict } from "../text/Verdict.js";
import { secretName } from "../ui/format.js";
import { Tabs } from "../ui/Tabs.js";
import { Markdown } from "./Markdown.js";

/** What the reader must not take for protected, though the page shows it masked. */
export function Exposures({ row }: { row: Row }): JSX.Element {
  const names = (exposure: Exposure): string =>
    visible(
      (row.secrets ?? [])
        .filter((secret) => secret.exposure === exposure)
        .map(secretName)
        .join(", "),
    );
  const [leaked, known] = [names("leaked"), names("known")];
  return (
    <>
      {leaked && (
        <p class="dropped leak">
          <b>The model saw this credential: {leaked}.</b> The call failed, and nothing could replace its error. Only
          this copy is masked, so rotate it.
        </p>
      )}
      {known && (
        <p class="dropped">
          <b>Not kept from the model: {known}.</b> It wrote the value itself, or the value is a test's. Only this copy
          is masked. If it is a real credential, rotate it.
        </p>
      )}
    </>
  );
}

/** `linkTo` gives the address of another call. */
export function Output({ call, linkTo }: { call: CallView; linkTo(call: string): string }): JSX.Element {
  const { row, comparisons, isCut, repeats, version } = call;
  const { report, state, secrets = [] } = row;
  const [chosen, choose] = useState("0");
  const comparison = comparisons[Number(chosen)];
  const isUnknown = version < 3 && report?.gate.signal === "failure" && Boolean(comparison?.received.marks.length);
  const summary = row.result_detail ?? row.error_summary ?? row.result_summary;
  const links = new Map(repeats.map(({ name, call }) => [name, linkTo(call)]));
  const titles = Object.fromEntries(comparisons.map(({ title }, at) => [String(at), title]));
  return (
    <>
      {report && <Verdict report={report} fetched={row.tokens_fetched} />}
      {isUnknown && (
        <p class="dropped">This record is too old to say whether the model got these masks, or the credentials.</p>
      )}
      {isCut && <p class="dropped">The journal keeps the first 64 KiB of a text. The model was sent more.</p>}
      {comparisons.length > 1 && (
        <div class="bar parts">
          <Tabs label="Texts of the result" id="text" names={titles} selected={chosen} onSelect={choose} />
        </div>
      )}
      {comparison ? (
        <div class="view" id="text" key={chosen}>
          <Compare {...{ comparison, secrets, links }} />
        </div>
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
