import { activityApi } from "./activity/index.js";
import { type ParentStorage, parentsIn } from "./activity/wrap.js";
import { agentApi, agentOf } from "./agents/api.js";
import { compressionApi } from "./compression.js";
import { Engine } from "./core/engine.js";
import { type MaskKey, maskKeyOf } from "./core/mask-key.js";
import { type Compiled, Runtime } from "./core/runtime.js";
import { partOf, placeIn, type StatePlace, States } from "./core/states.js";
import { fail } from "./errors.js";
import { hookApi } from "./hook.js";
import { journalApi } from "./journal/index.js";
import { Observer } from "./journal/observer.js";
import { proseService } from "./prose.js";
import type { Config } from "./records/options.js";
import { redactionApi } from "./redaction.js";
import { type Offload, type Parts, SERVING, type Serving } from "./serving.js";
import { sessionApi } from "./session.js";
import { memoryStore } from "./stores/memory.js";
import type { Weir, WeirOptions } from "./types.js";

/** Enough of a digest that no two tenants share one. */
const TENANT_DIGITS = 32;

/** What differs between Node, browsers and workers. */
export interface Platform {
  loadModule(): Compiled | Promise<Compiled>;
  /** The default, where the runtime has less memory than the core's own limit needs. */
  maxInputBytes?: number;
  /** The same for the size of the default store. */
  storeBytes?: number;
  AsyncLocalStorage?: ParentStorage;
  /** Does a server's large work in another thread. */
  offload?: Offload;
}

/** Makes a runtime's `createWeir`. The module is loaded once, by the first call. */
export function weirFactory(platform: Platform): (options?: WeirOptions) => Promise<Weir> {
  let runtime: Runtime | undefined;
  const parents = parentsIn(platform.AsyncLocalStorage);

  /** `tenant` is a digest of a tenant's name. */
  function make(runtime: Runtime, options: WeirOptions, tenant?: string): Weir {
    const { config, services } = partsOf(runtime, platform, options, tenant);
    const engine = new Engine(runtime, config, { ...services, record: (lines) => observer.emit(lines) });
    const observer: Observer = new Observer(engine, options, parents);
    const serving: Serving = {
      config,
      offload: platform.offload?.bind(undefined, { config, services, observer }),
      tenant(namespace, journal) {
        const { digest } = agentOf(weir);
        function findMaskKey(): MaskKey | undefined {
          const own = services.maskKey();
          return own && { ...own, key: digest(`${own.key} ${namespace}`) };
        }
        const own = { namespace, journal, findMaskKey, store: services.store, readFile: undefined };
        return make(runtime, { ...options, ...own }, digest(namespace).slice(0, TENANT_DIGITS));
      },
    };
    const weir = {
      ...compressionApi(engine, observer),
      ...redactionApi(engine),
      ...hookApi(engine, observer),
      ...activityApi(engine, observer, parents),
      ...sessionApi(engine, observer),
      ...agentApi(engine, observer),
      ...journalApi(engine, observer),
      [SERVING]: serving,
    };
    return weir;
  }

  return async (options = {}) => {
    if (!runtime) {
      const module = await platform.loadModule();
      runtime ??= Runtime.of(module);
    }
    return make(runtime, options);
  };
}

function partsOf(runtime: Runtime, platform: Platform, options: WeirOptions, tenant: string | undefined): Parts {
  const { store = memoryStore({ maxBytes: platform.storeBytes }) } = options;
  const { readFile, namespace, fetchHint, redaction, compression, repeats, exempt } = options;
  if (store !== null && (typeof store.get !== "function" || typeof store.put !== "function")) {
    throw fail("invalid_option", "store: expected an object with get and put, or null");
  }
  const prose = typeof options.prose === "string" ? proseService(options.prose) : (options.prose ?? undefined);
  const config: Record<keyof Config, unknown> = {
    namespace,
    fetchHint,
    redaction,
    compression,
    repeats,
    exempt,
    filters: list("filters", options.filters).map((filter) => ({
      ...filter,
      fold: list("fold", filter?.fold).map(source),
      keep: list("keep", filter?.keep).map(source),
    })),
    secrets: [...list("secrets", options.secrets), ...secretsIn(runtime, options.env)],
    rules: list("rules", options.rules).map((rule) => ({ ...rule, pattern: source(rule?.pattern) })),
    allow: list("allow", options.allow).map(source),
    allowPaths: list("allowPaths", options.allowPaths),
    // What a service makes of prose is lossy, so without a store it is never asked.
    prose: prose !== undefined && store !== null,
    limits: { ...options.limits, maxInputBytes: options.limits?.maxInputBytes ?? platform.maxInputBytes },
  };
  const place = placeOf({ ...options, store });
  const states = new States(
    place && partOf(place, tenant),
    runtime.call(({ api }) => api.sessionsInMemory()),
  );
  const { listFolder, leaveFile } = options;
  const maskKey = maskKeyOf(options.findMaskKey ?? options.maskKey);
  return { config: config as Config, services: { store, readFile, listFolder, leaveFile, maskKey, prose, states } };
}

/** Where sessions' state is kept, unless that is in memory. */
function placeOf({ sessions, statePlace, journal, store }: WeirOptions): StatePlace | undefined {
  if (sessions === undefined || sessions === null) {
    return statePlace ?? journal?.states ?? (store?.sessions && placeIn(store.sessions));
  }
  if (typeof sessions.get !== "function" || typeof sessions.set !== "function") {
    throw fail("invalid_option", "sessions: expected an object with get and set");
  }
  return placeIn(sessions);
}

function list<T>(name: string, value: T[] | undefined): T[] {
  if (!Array.isArray(value ?? [])) throw fail("invalid_option", `${name}: expected an array`);
  return value ?? [];
}

function source(pattern: string | RegExp): string {
  if (!(pattern instanceof RegExp)) return pattern;
  const flags = pattern.flags.replace(/[^ims]/g, "");
  return flags ? `(?${flags})${pattern.source}` : pattern.source;
}

function secretsIn(runtime: Runtime, env: WeirOptions["env"]): string[] {
  const variables = Object.entries(env ?? {}).filter(([, value]) => typeof value === "string");
  if (variables.length === 0) return [];
  return runtime.call((core) => core.api.secretsFromEnv(core.input(JSON.stringify(variables))));
}
