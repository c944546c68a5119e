/** A proxy runs for days, and nothing tells it that a request was given up or that a resource is gone. */
const MAX_ENTRIES = 10_000;

/** A map that forgets its oldest entries. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  override set(key: Key, value: Value): this {
    super.set(key, value);
    if (this.size > MAX_ENTRIES) this.delete(this.keys().next().value as Key);
    return this;
  }
}
