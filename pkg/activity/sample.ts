/** Copies as much of any value as a summary can use, as plain JSON data. The core masks it and cuts it. */

/** See `summary_bounds` in `src/bindings/js/activity.rs`. */
export interface Bounds {
  nodes: number;
  shown: number;
  read: number;
}

/** Stands for what was not visited. */
const MORE = "…";

/** The core reads JSON up to 128 levels deep, and the sample sits inside the details. */
const MAX_DEPTH = 64;

/** One unit more than the core reads tells it that the text goes on. */
export function clip(text: string, bounds: Bounds): string {
  return text.length > bounds.read ? text.slice(0, bounds.read + 1) : text;
}

export function sample(value: unknown, bounds: Bounds): unknown {
  if (typeof value === "string") return clip(value, bounds);
  return value === undefined ? undefined : new Sampler(bounds).visit(value);
}

/** It calls no getter and no `toJSON`: looking at a value must not change what the program does. */
class Sampler {
  readonly #bounds: Bounds;
  readonly #path: object[] = [];
  #nodes: number;
  #length: number;

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
    this.#nodes = bounds.nodes;
    this.#length = bounds.shown;
  }

  visit(value: unknown): unknown {
    this.#nodes--;
    switch (typeof value) {
      case "string":
        return this.#text(value);
      case "number":
        return Number.isFinite(value) ? value : String(value);
      case "bigint":
        // Printing one takes more than linear time.
        return BigInt.asIntN(1024, value) === value ? String(value) : "[BigInt]";
      case "symbol":
        return this.#text(value.toString());
      case "function":
        return "[Function]";
      case "object":
        return value === null ? null : this.#enter(value);
      default:
        return value;
    }
  }

  #text(text: string): string {
    this.#length -= text.length;
    return clip(text, this.#bounds);
  }

  #isSpent(): boolean {
    return this.#nodes <= 0 || this.#length <= 0;
  }

  #enter(value: object): unknown {
    if (this.#path.includes(value)) return "[Circular]";
    if (this.#path.length >= MAX_DEPTH) return MORE;
    this.#path.push(value);
    try {
      return this.#object(value);
    } catch {
      return "[Unreadable]";
    } finally {
      this.#path.pop();
    }
  }

  #object(value: object): unknown {
    if (Array.isArray(value)) return this.#items(value.length, (index) => own(value, index));
    if (Object.getPrototypeOf(value) !== Object.prototype) {
      if (value instanceof Error) return this.#text(`${value.name}: ${clip(String(value.message), this.#bounds)}`);
      if (value instanceof Date) return value.toJSON();
      if (value instanceof URL || value instanceof RegExp || value instanceof String) return this.#text(String(value));
      if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return `[${value.byteLength} bytes]`;
      if (value instanceof Map) return this.#members(value.keys(), (key) => value.get(key));
      if (value instanceof Set) {
        const items = value.values();
        return this.#items(value.size, () => items.next().value);
      }
    }
    return this.#members(Object.keys(value), (key) => own(value, key));
  }

  #items(length: number, at: (index: number) => unknown): unknown[] {
    const items: unknown[] = [];
    while (items.length < length && !this.#isSpent()) items.push(this.visit(at(items.length)));
    if (items.length < length) items.push(MORE);
    return items;
  }

  #members<Key>(keys: Iterable<Key>, at: (key: Key) => unknown): Record<string, unknown> {
    const members: Record<string, unknown> = {};
    for (const key of keys) {
      if (this.#isSpent()) {
        members[MORE] = MORE;
        break;
      }
      const name = typeof key === "string" ? this.#text(key) : JSON.stringify(this.visit(key));
      // Assigning to that name would set the copy's prototype.
      members[name === "__proto__" ? "[__proto__]" : name] = this.visit(at(key));
    }
    return members;
  }
}

function own(object: object, key: string | number): unknown {
  const property = Object.getOwnPropertyDescriptor(object, key);
  return property?.get ? "[Getter]" : property?.value;
}
