/** An error of ours. `code` is the same in every host and release. */
export interface ToolweirError extends Error {
  code: string;
}

export function fail(code: string, message: string, cause?: unknown): ToolweirError {
  return Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });
}

export function tooLarge(limit: number): ToolweirError {
  return fail("too_large", `the input is larger than the limit of ${limit} bytes`);
}

/** The `code` of one of our errors or of the system's. */
export function codeOf(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
