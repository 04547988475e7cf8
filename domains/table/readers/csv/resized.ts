/** A view of the first `length` items, or a copy with room for more. */
export function resized<List extends Float64Array | Int32Array | Uint32Array>(
  list: List,
  length: number,
): List {
  if (length <= list.length) return list.subarray(0, length) as List;
  const larger = new (list.constructor as new (length: number) => List)(length);
  larger.set(list);
  return larger;
}
