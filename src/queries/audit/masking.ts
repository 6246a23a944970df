/** A copy without the likely secrets in it, nor the known ones. The scanner is large, so it loads when first needed. */
export async function withoutSecrets<Value>(value: Value, knownSecrets: string[]): Promise<Value> {
  return (await (await import('../export/secrets')).maskSecrets(value, knownSecrets)).masked;
}
