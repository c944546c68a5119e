// The parts of the AI SDK's messages that are filtered, as far as `ai` 6 and 7 have them in common.
import type { Run } from "./runs.js";

/** A file's content: base64 or a URL as a string, bytes, or in `ai` 7 one of those with a tag. */
export type FileData = string | Uint8Array | ArrayBuffer | URL | TaggedData;

export interface TaggedData {
  type: string;
  data?: FileData;
  url?: FileData;
  text?: string;
}

/** A part of a message, or of a tool's content. */
export interface Part {
  type: string;
  text?: string;
  reason?: string | undefined;
  data?: FileData;
  url?: string;
  mediaType?: string;
  filename?: string | undefined;
}

/** A tool's result as a model is sent it. */
export interface Output {
  type: string;
  value?: unknown;
  reason?: string | undefined;
}

/** A tool's call or its result, in a message. */
export interface ToolPart extends Part {
  toolCallId: string;
  toolName: string;
  input?: unknown;
  output: Output;
}

export interface Message {
  role: string;
  content: string | Part[];
}

/** A tool, as it is defined or as a model is offered it. Only a provider's tool has an `id`. */
export interface ToolInfo {
  type?: string;
  name?: string;
  id?: string;
  description?: unknown;
}

/** What is known of the call that a result answers. */
export interface Call {
  toolCallId?: string | undefined;
  toolName?: string | undefined;
  input?: unknown;
  /** What the tool gave, before any `toModelOutput`. */
  output?: unknown;
  /** Set for a tool that a provider defines, such as `openai.shell`. */
  providerId?: string | undefined;
  /** Set if this process has seen the call made. */
  run?: Run | undefined;
  /** Whether the model has been sent the result before, or another process has filtered it. */
  isOld?: boolean | undefined;
  isCancelled?: boolean | undefined;
}
