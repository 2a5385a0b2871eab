const BUCKETS = 32;

function bucketOf(key: string): number {
  let hash = 0;
  for (let index = 0; index < key.length; index++) hash = (hash * 31 + key.charCodeAt(index)) % BUCKETS;
  return hash;
}

/** A map that is never changed in place. Every branch keeps its own, so a change copies one bucket, not the whole. */
export class Table<Value> {
  constructor(private readonly buckets: readonly (ReadonlyMap<string, Value> | undefined)[] = []) {}

  get(key: string): Value | undefined {
    return this.buckets[bucketOf(key)]?.get(key);
  }

  with(key: string, value: Value | undefined): Table<Value> {
    const index = bucketOf(key);
    const bucket = new Map(this.buckets[index]);
    if (value === undefined) bucket.delete(key);
    else bucket.set(key, value);
    const buckets = this.buckets.slice();
    buckets[index] = bucket;
    return new Table(buckets);
  }

  /** Combines the entries that differ. Gives this very table if none changes, which is how loops know to stop. */
  merge(
    other: Table<Value>,
    combine: (ours: Value | undefined, theirs: Value | undefined, key: string) => Value | undefined,
  ): Table<Value> {
    let merged: Table<Value> = this;
    for (let index = 0; index < BUCKETS && other !== this; index++) {
      const ours = this.buckets[index];
      const theirs = other.buckets[index];
      if (ours === theirs) continue;
      const settle = (key: string): void => {
        const mine = ours?.get(key);
        const value = combine(mine, theirs?.get(key), key);
        if (value !== mine) merged = merged.with(key, value);
      };
      for (const [key, value] of ours ?? []) if (theirs?.get(key) !== value) settle(key);
      for (const key of theirs?.keys() ?? []) if (!ours?.has(key)) settle(key);
    }
    return merged;
  }
}
