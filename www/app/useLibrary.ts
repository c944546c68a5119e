/** Importing, exporting and removing, and what there is to say about each. */
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../pkg/errors.js";
import type { Import, Imported } from "../protocol.js";
import { counted, percent } from "../ui/format.js";
import { core, onNews } from "./client.js";
import type { Go } from "./route.js";

export interface Notice {
  tone: "info" | "warning" | "error";
  text: string;
}

export interface Library {
  /** Unset until they are known. */
  imports: Import[] | undefined;
  notice: Notice | undefined;
  dismiss(): void;
  open(files: File[]): void;
  openExample(): void;
  save(source: string, session: string | undefined): void;
  /** One import, or all. */
  remove(id?: string): void;
}

/** How long a browser gets to begin a download. */
const DOWNLOAD_MS = 60_000;

const GAP = "Records were deleted from the journal. What is left of it is shown.";

function noticeOf({ name, format, skipped, refusals, unsaved }: Imported): Notice {
  const problems = [
    skipped > 0 && `Skipped ${counted(skipped, "bad line")}.`,
    ...refusals,
    unsaved && `It will not survive a reload: ${unsaved}. Earlier imports are untouched.`,
  ].filter(Boolean);
  const isReplay = format === "transcript" || format === "hook events";
  const done = `Imported ${name} (${format}).${isReplay ? " This is what toolweir would have saved and masked." : ""}`;
  return { tone: problems.length > 0 ? "warning" : "info", text: [done, ...problems].join(" ") };
}

function download(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

export function useLibrary(go: Go): Library {
  const [imports, setImports] = useState<Import[]>();
  const [notice, setNotice] = useState<Notice>();

  useEffect(() => {
    void core.imports().then(setImports);
    return onNews((news) => {
      if (news.news === "gap") setNotice({ tone: "warning", text: GAP });
      if (news.news === "progress") setNotice({ tone: "info", text: `Reading ${news.name}… ${percent(news.share)}` });
    });
  }, []);

  function attempt(work: () => Promise<Notice | undefined>): void {
    work().then(setNotice, (error: unknown) => setNotice({ tone: "error", text: messageOf(error) }));
  }

  async function show(imported: Imported): Promise<Notice> {
    setImports(await core.imports());
    go({ view: "timeline", source: imported.id, session: undefined, call: undefined });
    return noticeOf(imported);
  }

  return {
    imports,
    notice,
    dismiss: () => setNotice(undefined),
    open: (files) => attempt(async () => (files.length > 0 ? show(await core.importFiles(files)) : undefined)),
    openExample: () => attempt(async () => show(await core.importExample())),

    save: (source, session) =>
      attempt(async () => {
        const { file, missing } = await core.exported(source, session);
        download(file, `toolweir-${session?.replace(/\W/g, "").slice(0, 8) || "sessions"}.ndjson`);
        if (missing === 0) return undefined;
        return { tone: "warning", text: `The export lacks ${counted(missing, "original")}: expired, or out of reach.` };
      }),

    remove: (id) =>
      attempt(async () => {
        await (id ? core.removeImport(id) : core.clearImports());
        setImports(await core.imports());
        go({ source: undefined, session: undefined, call: undefined });
        return undefined;
      }),
  };
}
