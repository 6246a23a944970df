export async function charge(cents: number, key: string): Promise<Response> {
  const request = { method: 'POST', headers: { 'Idempotency-Key': key }, body: JSON.stringify({ cents }) };
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetch('/api/charge', request);
    } catch (error) {
      if (attempt === 4) throw error;
      await new Promise((resolve) => setTimeout(resolve, 200 * 2 ** attempt));
    }
  }
}
