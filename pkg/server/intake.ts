// Bounds what requests' bodies take of a server: the bytes that all of them hold, and the time that each has to arrive.

import { joined } from "../core/bytes.js";
import { fail, type ToolweirError, tooLarge } from "../errors.js";
import { positive } from "../stores/options.js";
import { chunksOf } from "./body.js";
import type { Body } from "./work.js";

export interface IntakeOptions {
  /** How many bytes of large bodies are held at once, from the first byte to the reply. By default twice the input limit. */
  maxBytesInFlight?: number | undefined;
  /** How long a body may take to arrive. By default 30 s. */
  bodyTimeoutMs?: number | undefined;
}

/** A body of up to this size takes milliseconds, and has room of its own, so that large ones cannot crowd it out. */
export const SMALL_BYTES = 128 << 10;
const SMALL_ROOM_BYTES = 16 << 20;

const BODY_TIMEOUT_MS = 30_000;

/** The longest that a timer can wait. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** How long a request that cannot be refused waits for room, and how often it looks. */
const PATIENCE_MS = 3000;
const LOOK_MS = 20;

interface Room {
  size: number;
  taken: number;
}

/** Takes a body that cannot be held whole as it comes, which then is not refused. */
type Overflow<T> = (chunks: AsyncIterable<Uint8Array>) => Promise<T>;

export class Intake {
  readonly #limit: number;
  readonly #timeoutMs: number;
  readonly #small: Room = { size: SMALL_ROOM_BYTES, taken: 0 };
  readonly #large: Room;

  constructor(limit: number, { maxBytesInFlight, bodyTimeoutMs = BODY_TIMEOUT_MS }: IntakeOptions) {
    this.#limit = limit;
    this.#timeoutMs = Math.min(positive("bodyTimeoutMs", bodyTimeoutMs), MAX_TIMEOUT_MS);
    this.#large = { size: positive("maxBytesInFlight", maxBytesInFlight ?? 2 * limit), taken: 0 };
  }

  get bytesInFlight(): number {
    return this.#small.taken + this.#large.taken;
  }

  /** Reads a body, and holds its room until `work` on it is done. One that declares too much is refused unread. */
  async take<T>(request: Request, work: (body: Body) => Promise<T>, overflow?: Overflow<T>): Promise<T> {
    const declared = Number(request.headers.get("content-length") ?? Number.NaN);
    let [room, held] = [this.#small, 0];
    /** Makes the request's share `bytes`, or says why it cannot be. A body that is alone always has room. */
    const hold = (bytes: number): ToolweirError | undefined => {
      if (bytes > this.#limit) return tooLarge(this.#limit);
      room.taken -= held;
      room = bytes <= SMALL_BYTES ? this.#small : this.#large;
      held = room.taken === 0 || room.taken + bytes <= room.size ? bytes : 0;
      room.taken += held;
      return held < bytes ? fail("busy", "the server holds too many bodies at once: try again") : undefined;
    };
    let refusal = hold(declared || 0);
    for (let waited = 0; overflow && refusal?.code === "busy" && waited < PATIENCE_MS; waited += LOOK_MS) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
      refusal = hold(declared);
    }

    const { inTime, stop } = deadline(this.#timeoutMs);
    try {
      if (!refusal && declared <= SMALL_BYTES) return await work(await inTime(request.text()));
      if (refusal && !overflow) throw refusal;
      const [chunks, read] = [timed(chunksOf(request), inTime), [] as Uint8Array[]];
      let size = 0;
      // Its pages take no memory until they are written to.
      const whole = !refusal && declared > 0 ? new Uint8Array(declared) : undefined;
      while (!refusal) {
        const { done, value } = await chunks.next();
        if (done) return await work(whole?.subarray(0, size) ?? joined(read.splice(0), size));
        if (whole) whole.set(value, size);
        else read.push(value);
        size += value.length;
        refusal = whole ? undefined : hold(size);
      }
      if (!overflow) throw refusal;
      return await overflow(resumed(read, chunks));
    } finally {
      stop();
      room.taken -= held;
    }
  }
}

type InTime = <T>(pending: Promise<T>) => Promise<T>;

/** One time limit for several waits, each after the other. */
function deadline(ms: number): { inTime: InTime; stop(): void } {
  let [hasPassed, interrupt] = [false, (): void => {}];
  const timer = setTimeout(() => {
    hasPassed = true;
    interrupt();
  }, ms);
  const inTime: InTime = (pending) =>
    new Promise((resolve, reject) => {
      interrupt = () => reject(fail("timeout", `the body did not arrive within ${ms} ms`));
      pending.then(resolve, reject);
      if (hasPassed) interrupt();
    });
  return { inTime, stop: () => clearTimeout(timer) };
}

async function* timed(chunks: AsyncIterator<Uint8Array>, inTime: InTime): AsyncGenerator<Uint8Array> {
  for (let next = await inTime(chunks.next()); !next.done; next = await inTime(chunks.next())) yield next.value;
}

async function* resumed(read: Uint8Array[], rest: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* read.splice(0);
  yield* rest;
}
