// JSON-RPC over stdio, read without rewriting: a message that is parsed and printed again loses its big numbers.
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

const LINE_FEED = 0x0a;

/** The fields that the proxy looks at. The other side may have put anything in them. */
export interface Message {
  id?: unknown;
  method?: unknown;
  params?: {
    name?: unknown;
    arguments?: unknown;
    cursor?: unknown;
    taskId?: unknown;
    uri?: unknown;
    ref?: { uri?: unknown } | null;
  } | null;
  result?: {
    tools?: unknown;
    nextCursor?: unknown;
    content?: unknown;
    structuredContent?: unknown;
    isError?: unknown;
    task?: { taskId?: unknown } | null;
    taskId?: unknown;
  } | null;
  error?: unknown;
}

/** Each line of a stream as its bytes, line break included. */
export async function* lines(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const open: Buffer[] = [];
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      yield Buffer.concat([...open.splice(0), chunk.subarray(0, end + 1)]);
      chunk = chunk.subarray(end + 1);
    }
    if (chunk.length > 0) open.push(chunk);
  }
  if (open.length > 0) yield Buffer.concat(open);
}

/** The message on a line, or each of a batch, with its own text. Nothing if the line is not JSON. */
export function messagesOf(line: string): { isBatch: boolean; parts: [Message, string][] } | undefined {
  try {
    const value: unknown = JSON.parse(line.trim());
    if (!Array.isArray(value)) return { isBatch: false, parts: [[value ?? {}, line.trim()]] };
    const items = parseTree(line)?.children ?? [];
    return { isBatch: true, parts: items.map((item, index) => [value[index] ?? {}, textOf(line, item)]) };
  } catch {
    return undefined;
  }
}

const textOf = (json: string, { offset, length }: Node): string => json.slice(offset, offset + length);

function nodeAt(json: string, path: JSONPath): Node | undefined {
  const root = parseTree(json);
  return root && findNodeAtLocation(root, path);
}

/** JSON-RPC's code for an internal error. */
const INTERNAL_ERROR = -32603;

export function responseTo(message: string, result: object): string {
  // Revision 2026-07-28 requires the type, and earlier ones allow it.
  return withIdOf(message, "result", { resultType: "complete", ...result });
}

export function errorTo(message: string, reason: string): string {
  return withIdOf(message, "error", { code: INTERNAL_ERROR, message: reason });
}

/** A response that has the id of `message`, spelled as it is there. */
function withIdOf(message: string, key: string, value: object): string {
  const id = nodeAt(message, ["id"]);
  return `{"jsonrpc":"2.0","id":${id ? textOf(message, id) : "null"},"${key}":${JSON.stringify(value)}}`;
}

/** `json` with `value` in place of what is at `path`. */
export function replaced(json: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(json, path);
  return node ? json.slice(0, node.offset) + JSON.stringify(value) + json.slice(node.offset + node.length) : json;
}

/** `json` with `item` at the end of the array at `path`. */
export function appended(json: string, path: JSONPath, item: object): string {
  const array = nodeAt(json, path);
  if (array?.type !== "array") return json;
  const end = array.offset + array.length - 1;
  return `${json.slice(0, end)}${array.children?.length ? "," : ""}${JSON.stringify(item)}${json.slice(end)}`;
}
