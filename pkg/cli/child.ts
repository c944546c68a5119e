import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { Socket } from "node:net";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, fail, messageOf } from "../errors.js";

export const FORWARDED: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** The most that a pipe holds. More than this after the command's end comes from something that it left running. */
const PIPE_BYTES = 1 << 20;

type OnOutput = (chunk: Buffer) => void;

export interface ChildOptions {
  /** Called when all is ready, just before the command starts. If it throws, the command does not. */
  beforeStart?(): void;
  /** A program that gets, and prints, what something left running writes after the command's end. */
  heir?(): Promise<string[] | undefined>;
  /** A named pipe to use and remove. Making one here takes a process. */
  fifo?: string | undefined;
}

/**
 * Runs a command with its stdout and stderr merged, forwards signals to it, and gives its exit code as a shell would.
 * Rejects with the code `cannot_run` if it cannot be started.
 */
export async function runChild(
  [program = "", ...words]: string[],
  onOutput: OnOutput,
  options: ChildOptions = {},
): Promise<number> {
  const pipe = process.platform === "win32" ? undefined : new OutputPipe(onOutput, options.fifo);
  const output = pipe?.writeEnd ?? "pipe";
  // First, so that no signal ends this process and leaves the command running. A handler runs only after `spawn`.
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  options.beforeStart?.();
  const child = spawn(program, words, { stdio: ["inherit", output, output] });
  pipe?.closeWriteEnd();
  child.stdout?.on("data", onOutput);
  child.stderr?.on("data", onOutput);
  try {
    return await exitCode(child, program);
  } finally {
    pipe?.drain(await options.heir?.());
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}

/** Waits for `event`, and gives the exit code as a shell would. */
export async function exitCode(child: ChildProcess, program: string, event = "close"): Promise<number> {
  try {
    const [code, signal] = (await once(child, event)) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    throw fail("cannot_run", codeOf(error) === "ENOENT" ? `${program}: command not found` : messageOf(error), error);
  }
}

/**
 * One real pipe for both of a command's streams. Node's own are two sockets, which lose the order between the streams
 * and fail a command that opens `/dev/stderr`.
 */
class OutputPipe {
  readonly writeEnd: number;
  readonly #readEnd: number;
  readonly #socket: Socket;
  readonly #onOutput: OnOutput;

  constructor(onOutput: OnOutput, fifo: string | undefined) {
    const directory = fifo ? undefined : fs.mkdtempSync(join(tmpdir(), "toolweir-"));
    const path = fifo || join(directory ?? "", "output");
    try {
      if (!fifo)
        execFileSync("mkfifo", [path], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` }, stdio: "ignore" });
      this.#readEnd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
      this.writeEnd = fs.openSync(path, fs.constants.O_WRONLY);
    } finally {
      if (directory) fs.rmSync(directory, { recursive: true });
      else fs.unlinkSync(path);
    }
    this.#onOutput = onOutput;
    this.#socket = new Socket({ fd: this.#readEnd, readable: true, writable: false }).on("data", onOutput);
  }

  closeWriteEnd(): void {
    fs.closeSync(this.writeEnd);
  }

  /** Reads what the command wrote, without waiting for something that it left running and that holds the pipe. */
  drain(heir: string[] | undefined): void {
    if (this.#socket.destroyed) return;
    const buffer = Buffer.allocUnsafe(PIPE_BYTES);
    const first = this.#read(buffer);
    if (first) this.#onOutput(buffer.subarray(0, first));
    if (first !== 0 && this.#read(Buffer.alloc(1)) !== 0) {
      // With no reader, that process would die of SIGPIPE at its next write.
      const [reader = "cat", ...words] = heir ?? [];
      spawn(reader, words, { stdio: [this.#readEnd, heir ? "inherit" : "ignore", "ignore"], detached: true })
        .on("error", () => {})
        .unref();
    }
    this.#socket.destroy();
  }

  /** The number of bytes read: 0 at the end, and `undefined` while a writer remains but has written nothing. */
  #read(buffer: Buffer): number | undefined {
    try {
      return fs.readSync(this.#readEnd, buffer);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      return undefined;
    }
  }
}
