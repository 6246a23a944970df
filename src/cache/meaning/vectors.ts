export const DIMENSIONS = 384;

/** A direction, one byte a dimension. */
export interface Vector {
  values: Int8Array;
  length: number;
}

/** In 32-bit integers, which is a third faster. */
function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < DIMENSIONS; at++) sum = (sum + Math.imul(a[at] as number, b[at] as number)) | 0;
  return sum;
}

export function vectorOf({ buffer, byteOffset }: Uint8Array | Int8Array): Vector {
  const values = new Int8Array(buffer, byteOffset, DIMENSIONS);
  return { values, length: Math.sqrt(dot(values, values)) || 1 };
}

/** The mean direction of some rows, each of which counts as 1 / `length`. */
export function meanOf(rows: { values: ArrayLike<number>; length: number }[]): Vector {
  const sum = new Float32Array(DIMENSIONS);
  for (const { values, length } of rows) {
    for (let at = 0; at < DIMENSIONS; at++) sum[at] = (sum[at] as number) + (values[at] as number) / length;
  }
  const scale = 127 / sum.reduce((largest, value) => Math.max(largest, Math.abs(value)), Number.EPSILON);
  return vectorOf(new Int8Array(sum.map((value) => Math.round(value * scale))));
}

/** The cosine: 1 for the same meaning, about 0 for unrelated texts. */
export function similarity(a: Vector, b: Vector): number {
  return dot(a.values, b.values) / (a.length * b.length);
}
