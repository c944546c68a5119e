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
  undo?(): void;
}

export interface Library {
  /** Unset until they are known. */
  imports: Import[] | undefined;
  notice: Notice | undefined;
  dismiss(): void;
  open(files: File[] | Promise<File[]>): void;
  openExample(): void;
  save(source: string, session: string | undefined): void;
  /** One import, or all. */
  remove(id?: string): void;
}

/** How long a browser gets to begin a download. */
const DOWNLOAD_MS = 60_000;

const GAP = "Records were deleted from the journal, or it was replaced. Only what it holds now is shown.";
const REPLACED = "The server's journal was replaced by another. Only that one's calls are shown.";

function noticeOf(imported: Imported): Notice {
  const { name, format, skipped, refusals, unsaved, absent_subagents, filtered, absentOriginals } = imported;
  const problems = [
    skipped > 0 && `Skipped ${counted(skipped, "bad line")}.`,
    ...refusals,
    absent_subagents > 0 &&
      `The calls of ${counted(absent_subagents, "subagent")} are missing: drop the folder that has the transcript's name with it.`,
    filtered > 0 &&
      `toolweir had already filtered ${counted(filtered, "result")} in it, and what that saved and masked is not counted.`,
    absentOriginals > 0 && `It lacks ${counted(absentOriginals, "original")}, whose omitted lines cannot be shown.`,
    unsaved && unsavedText(unsaved),
  ].filter(Boolean);
  const isReplay = format === "transcript" || format === "hook events";
  const done = `Imported ${name} (${format}).${isReplay ? " This is what toolweir would have saved and masked." : ""}`;
  return { tone: problems.length > 0 ? "warning" : "info", text: [done, ...problems].join(" ") };
}

const unsavedText = (why: string): string => `It will not survive a reload: ${why}. Earlier imports are untouched.`;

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
      if (news.news === "gap") setNotice({ tone: "warning", text: news.isReplaced ? REPLACED : GAP });
      if (news.news === "progress") setNotice({ tone: "info", text: `Reading ${news.name}… ${percent(news.share)}` });
    });
  }, []);

  useEffect(() => {
    if (!notice?.undo) void core.emptyBin();
  }, [notice]);

  function undo(): void {
    attempt(async () => {
      const { id, unsaved } = await core.restoreImports();
      setImports(await core.imports());
      go({ source: id, session: undefined, call: undefined });
      return unsaved ? { tone: "warning", text: unsavedText(unsaved) } : undefined;
    });
  }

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
    open: (given) =>
      attempt(async () => {
        const files = await given;
        return files.length > 0 ? show(await core.importFiles(files)) : undefined;
      }),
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
        const names = await core.removeImports(id);
        setImports(await core.imports());
        go({ source: undefined, session: undefined, call: undefined });
        if (names.length === 0) return undefined;
        return {
          tone: "info",
          text: `Removed ${names.length > 1 ? counted(names.length, "import") : names[0]}.`,
          undo,
        };
      }),
  };
}
