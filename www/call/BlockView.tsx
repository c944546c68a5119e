import type { JSX } from "preact";
import type { Block } from "../../pkg/records/activity.js";
import { visible } from "../text/layout.js";
import { UnifiedDiff } from "./DiffView.js";
import { Markdown } from "./Markdown.js";

/** One part of a call's presentation. */
export function BlockView({ block }: { block: Block }): JSX.Element {
  switch (block.type) {
    case "heading":
      return <h3>{visible(block.text)}</h3>;
    case "text":
      return <p class="prose">{visible(block.text)}</p>;
    case "markdown":
      return <Markdown text={block.text} />;
    case "diff":
      return <UnifiedDiff text={block.text} />;
    case "code":
      return (
        <pre>
          {block.language && <span class="language">{block.language}</span>}
          {visible(block.text)}
        </pre>
      );
    case "table":
      return (
        <table>
          <thead>
            <tr>
              {block.columns.map((title) => (
                <th>{visible(title)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {block.rows.map((row) => (
              <tr>
                {block.columns.map((_, at) => (
                  <td>{visible(row[at] ?? "")}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
  }
}
