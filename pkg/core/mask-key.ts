import { fail } from "../errors.js";

/** The key behind masks' tags, and whether the host will have the same one after a restart. */
export interface MaskKey {
  key: string;
  lasts: boolean;
}

/** A shorter key could be guessed from a tag. */
const MIN_LENGTH = 16;

/** Gives the host's key, or else a random one. Each is made when it is first needed: a worker has no randomness at start-up. */
export function maskKeyOf(given: string | (() => MaskKey | undefined) | undefined): () => MaskKey | undefined {
  let known: MaskKey | undefined;
  if (typeof given === "function") {
    return () => {
      known ??= given();
      return known;
    };
  }
  if (given !== undefined && given !== null) {
    if (typeof given !== "string" || given.length < MIN_LENGTH) {
      throw fail("invalid_option", `maskKey: expected a random string of at least ${MIN_LENGTH} characters`);
    }
    known = { key: given, lasts: true };
  }
  return () => {
    known ??= { key: randomKey(), lasts: false };
    return known;
  };
}

function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
