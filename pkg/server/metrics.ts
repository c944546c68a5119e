// What this process has served since it started, in Prometheus's text format.
import type { Tally } from "../journal/tally.js";

export const METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

const BUCKET_SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, Number.POSITIVE_INFINITY];

const COUNTERS: [name: string, field: Exclude<keyof Tally, "add" | "addFetch">, help: string][] = [
  ["results", "results", "Tool results that were recorded."],
  ["tokens_before", "tokensBefore", "Estimated tokens that those would have had."],
  ["tokens_after", "tokensAfter", "Estimated tokens that models received of them."],
  ["tokens_fetched", "tokensFetched", "Estimated tokens that were fetched back."],
  ["masks", "masks", "Credentials that were masked in them."],
  ["leaks", "leaks", "Times that credentials went to a model unmasked."],
];

interface Served {
  byStatus: Map<number, number>;
  /** How many took no longer than each bucket. */
  within: number[];
  seconds: number;
}

type Sample = [suffix: string, labels: Record<string, string | number>, value: number];

/** One caller's requests, and the sums over its records. */
export class Meter {
  readonly namespace: string;
  readonly tally: Tally;
  readonly routes = new Map<string, Served>();

  constructor(namespace: string, tally: Tally) {
    this.namespace = namespace;
    this.tally = tally;
  }

  count(route: string, status: number, seconds: number): void {
    const served = this.routes.get(route) ?? { byStatus: new Map<number, number>(), within: [], seconds: 0 };
    served.byStatus.set(status, (served.byStatus.get(status) ?? 0) + 1);
    served.within = BUCKET_SECONDS.map((most, at) => (served.within[at] ?? 0) + Number(seconds <= most));
    served.seconds += seconds;
    this.routes.set(route, served);
  }
}

export function exposition(meters: Meter[], bytesInFlight: number): string {
  // `namespace` is a label that Kubernetes gives each target.
  const routes = meters.flatMap(({ namespace: tenant, routes }) =>
    [...routes].map(([route, served]) => ({ labels: { tenant, route }, ...served })),
  );
  const requests = routes.flatMap(({ labels, byStatus }) =>
    [...byStatus].map(([status, count]): Sample => ["", { ...labels, status }, count]),
  );
  const durations = routes.flatMap(({ labels, within, seconds }): Sample[] => [
    ...BUCKET_SECONDS.map((most, at): Sample => {
      return ["_bucket", { ...labels, le: Number.isFinite(most) ? most : "+Inf" }, within[at] ?? 0];
    }),
    ["_sum", labels, seconds],
    ["_count", labels, within.at(-1) ?? 0],
  ]);
  const sums = COUNTERS.map(([name, field, help]) => {
    const samples = meters.map(({ namespace, tally }): Sample => ["", { tenant: namespace }, tally[field]]);
    return family(`${name}_total`, "counter", help, samples);
  });
  return [
    family("requests_total", "counter", "Requests that were answered.", requests),
    family("request_duration_seconds", "histogram", "Time from a request's head to its reply's.", durations),
    family("bytes_in_flight", "gauge", "Bytes of all callers' bodies that have room.", [["", {}, bytesInFlight]]),
    ...sums,
  ].join("");
}

function family(name: string, type: string, help: string, samples: Sample[]): string {
  const escaped = (value: string | number): string => String(value).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
  const lines = samples.map(([suffix, labels, value]) => {
    const pairs = Object.entries(labels).flatMap(([label, text]) => (text === "" ? [] : `${label}="${escaped(text)}"`));
    return `toolweir_${name}${suffix}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${value}\n`;
  });
  return `# HELP toolweir_${name} ${help}\n# TYPE toolweir_${name} ${type}\n${lines.join("")}`;
}
