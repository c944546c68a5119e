import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

/** Takes files that are dropped anywhere on the page. */
export function DropTarget(props: { onFiles(files: File[]): void; children: ComponentChildren }): JSX.Element {
  const [isOver, setOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    function on(type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void {
      const filesOnly = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setOver(type === "dragover");
        handle(event);
      };
      addEventListener(type, filesOnly, { signal: listening.signal });
    }
    on("dragover", () => {});
    on("dragleave", () => {});
    on("drop", (event) => props.onFiles([...(event.dataTransfer?.files ?? [])]));
    return () => listening.abort();
  }, []);

  return (
    <>
      {props.children}
      {isOver && <div class="drop">Drop a journal, hook events, an agent's transcript or an export</div>}
    </>
  );
}
