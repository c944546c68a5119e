// What a server needs of a weir beside its public calls.
import type { Services } from "./core/engine.js";
import type { Observer } from "./journal/observer.js";
import type { Journal } from "./journal/types.js";
import type { Config } from "./records/options.js";
import type { Route } from "./server/work.js";
import type { Weir } from "./types.js";

/** What a weir is made of. */
export interface Parts {
  config: Config;
  services: Omit<Services, "record">;
}

/** Has a body answered in another thread, as by the weir with these parts. `undefined` means that none can start. */
export type Offload = (
  weir: Parts & { observer: Observer },
  route: Route,
  body: Uint8Array<ArrayBuffer>,
) => Promise<Uint8Array<ArrayBuffer> | undefined>;

export interface Serving {
  readonly config: Config;
  readonly offload: ((route: Route, body: Uint8Array<ArrayBuffer>) => ReturnType<Offload>) | undefined;
  /** A weir like this one, on the same stores, that can reach nothing of this one's or of another tenant's. */
  tenant(namespace: string, journal: Journal | null | undefined): Weir;
}

export const SERVING = Symbol("toolweir.serving");

export const servingOf = (weir: Weir): Serving => (weir as Weir & { [SERVING]: Serving })[SERVING];
