import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../pkg/errors.js";

export interface Answer<T> {
  /** The latest that came, which may be for earlier inputs. */
  value?: T;
  error?: string;
  isStale: boolean;
}

/** Asks again when `inputs` change, one question at a time: those that were overtaken while waiting are dropped. */
export function useAnswer<T>(question: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<{ value?: T; error?: string; inputs?: unknown[] }>({});
  const queue = useRef<{ isBusy: boolean; next?: [() => Promise<T>, unknown[]] }>({ isBusy: false }).current;

  async function work(): Promise<void> {
    queue.isBusy = true;
    while (queue.next) {
      const [ask, inputs] = queue.next;
      queue.next = undefined;
      try {
        setAnswer({ value: await ask(), inputs });
      } catch (error) {
        setAnswer({ error: messageOf(error), inputs });
      }
    }
    queue.isBusy = false;
  }

  useLayoutEffect(() => {
    queue.next = [question, inputs];
    if (!queue.isBusy) void work();
  }, inputs);

  return { ...answer, isStale: inputs.some((input, at) => !answer.inputs || input !== answer.inputs[at]) };
}
