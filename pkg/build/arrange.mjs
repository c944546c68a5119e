// Finds an order for a module's functions in which it compresses well. gzip sees only 32 KB back, so each function is to
// follow those that it has most in common with.

const CODE_SECTION = 10;

/** A function with a lower index is called with one byte. */
const SHORT_INDICES = 128;

/** Functions are compared by runs of this many bytes, but for those that a great many have. */
const [RUN_BYTES, MAX_HOLDERS] = [6, 60];
const WINDOW_BYTES = 20_000;

/** @param {Buffer} wasm */
function bodiesOf(wasm) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = wasm.readUInt8(at++);
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  };
  const sized = () => {
    const size = number();
    at += size;
    return wasm.subarray(at - size, at);
  };
  while (wasm.readUInt8(at++) !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/**
 * The place of each body. The first `fixed` keep theirs.
 * @param {Buffer[]} bodies
 * @param {number} fixed
 */
function places(bodies, fixed) {
  const all = bodies.map((body) => {
    const starts = Array.from({ length: Math.max(0, body.length - RUN_BYTES + 1) }, (_, at) => at);
    const runs = new Set(starts.map((at) => body.readIntLE(at, RUN_BYTES)));
    return { size: body.length, runs, likeness: 0, place: -1 };
  });
  /** @type {Map<number, { holders: typeof all, inWindow: number }>} */
  const runs = new Map();
  for (const one of all) {
    for (const run of one.runs) runs.get(run)?.holders.push(one) ?? runs.set(run, { holders: [one], inWindow: 0 });
  }
  /** @type {typeof all} */
  const window = [];
  let windowBytes = 0;
  /** @type {(one: (typeof all)[number] | undefined, change: 1 | -1) => void} */
  const count = (one, change) => {
    windowBytes += change * (one?.size ?? 0);
    for (const run of [...(one?.runs ?? [])].flatMap((key) => runs.get(key) ?? [])) {
      run.inWindow += change;
      if (run.inWindow !== Math.max(0, change) || run.holders.length >= MAX_HOLDERS) continue;
      for (const holder of run.holders) holder.likeness += change / Math.sqrt(run.holders.length);
    }
  };
  const merit = (/** @type {(typeof all)[number]} */ one) => one.likeness / (one.size + 50);
  for (const place of all.keys()) {
    const left = all.filter((one) => one.place < 0);
    const next = left.reduce((best, one) => (place >= fixed && merit(one) > merit(best) ? one : best));
    next.place = place;
    window.push(next);
    count(next, 1);
    while (windowBytes > WINDOW_BYTES && window.length > 1) count(window.shift(), -1);
  }
  return all.map(({ place }) => place);
}

/**
 * `wasm` with a name for each function that sorts into that order.
 * @param {Buffer<ArrayBuffer>} wasm With no names, and its most called functions first.
 */
export function namedInOrder(wasm) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function");
  /** @type {(value: number) => Buffer} */
  const number = (value) => Buffer.of((value & 127) | 128, ((value >> 7) & 127) | 128, value >> 14);
  /** @type {(...parts: Buffer[]) => Buffer} */
  const sized = (...parts) => Buffer.concat([number(Buffer.concat(parts).length), ...parts]);
  const names = places(bodiesOf(wasm), SHORT_INDICES - imports.length).map((place, at) =>
    Buffer.concat([number(imports.length + at), sized(Buffer.from(`z${String(place).padStart(6, "0")}`))]),
  );
  const section = sized(sized(Buffer.from("name")), Buffer.of(1), sized(number(names.length), ...names));
  return Buffer.concat([wasm, Buffer.of(0), section]);
}
