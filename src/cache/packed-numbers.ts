// Numbers as a blob, which is read many times faster than JSON. The cache stays on its machine, so byte order is safe.

export function packed(numbers: Float64Array | Uint32Array | Int8Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** sql.js gives each blob a buffer of its own. */
export function unpacked<Numbers>(Kind: new (buffer: ArrayBuffer) => Numbers, blob: Uint8Array): Numbers {
  return new Kind(blob.buffer as ArrayBuffer);
}
