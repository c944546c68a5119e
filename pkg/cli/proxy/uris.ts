import { BoundedMap } from "./bounded-map.js";

/**
 * The URIs that a client was given masked, such as `postgres://app:[REDACTED:password]@db/orders`, so that it can still
 * ask for them. Only the very address that the server gave is restored: a mask cannot be moved to another host.
 */
export class MaskedUris {
  /** `null` where two resources look the same once masked: to read the wrong one would be worse than to fail. */
  readonly #real = new BoundedMap<string, string | null>();
  /** The same for what a template has before its first variable. */
  readonly #realStarts = new BoundedMap<string, string | null>();

  add(masked: string, real: string): void {
    remember(this.#real, masked, real);
    const [maskedStart, realStart] = [masked, real].map((uri) => /^([^{]*\/\/[^{]*\/[^{]*)\{/.exec(uri)?.[1]);
    if (maskedStart && realStart) remember(this.#realStarts, maskedStart, realStart);
  }

  /** The server's own URI for one that a client asks for, if it was masked. */
  restored(uri: string): string | undefined {
    // A client's URL parser may have escaped the mask.
    const asked = uri.replace(/%5BREDACTED(?::|%3A)([\w.-]*)%5D/gi, "[REDACTED:$1]");
    if (this.#real.has(asked)) return this.#real.get(asked) ?? undefined;
    const [start, real] = [...this.#realStarts].find(([start]) => asked.startsWith(start)) ?? [];
    return start && real ? real + asked.slice(start.length) : undefined;
  }
}

function remember(map: Map<string, string | null>, masked: string, real: string): void {
  map.set(masked, map.has(masked) && map.get(masked) !== real ? null : real);
}
