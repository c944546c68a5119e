import type { Observer } from "../journal/observer.js";

/** A wrapped call. If it compresses one text, that is its own result, and no call of its own. */
export class Frame {
  readonly id: string;
  readonly #observer: Observer;
  /** The records of that `compress`. `null` once there has been a second, or the call has ended. */
  #held: string | null = "";

  constructor(id: string, observer: Observer) {
    this.id = id;
    this.#observer = observer;
  }

  /** Takes the records of a `compress` inside the call, which `observer` would otherwise emit. */
  hold(lines: string, observer: Observer): void {
    if (this.#held === "" && observer === this.#observer) this.#held = lines;
    else for (const each of [observer === this.#observer ? this.take() : "", lines]) observer.emitApart(each);
  }

  take(): string {
    const held = this.#held ?? "";
    this.#held = null;
    return held;
  }
}

/** Knows the call that is running. */
export interface Parents {
  getStore(): Frame | undefined;
  run<Result>(frame: Frame, work: () => Result): Result;
}
