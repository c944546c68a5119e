import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { droppedFiles } from "./dropped.js";

/** Takes files and folders that are dropped anywhere on the page. */
export function DropTarget(props: { onFiles(files: Promise<File[]>): void; children: ComponentChildren }): JSX.Element {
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
    on("drop", ({ dataTransfer }) => dataTransfer && props.onFiles(droppedFiles(dataTransfer)));
    return () => listening.abort();
  }, []);

  return (
    <>
      {props.children}
      {isOver && (
        <div class="drop">Drop a journal, hook events, an agent's transcript, an export, or a folder of them</div>
      )}
    </>
  );
}
