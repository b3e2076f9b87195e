/** In the order in which each key first appears. */
export function grouped<Value>(values: Value[], keyOf: (value: Value) => string): [Value, ...Value[]][] {
  return [...Map.groupBy(values, keyOf).values()] as [Value, ...Value[]][];
}
