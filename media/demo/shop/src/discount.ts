export function applyDiscount(sum: number, code?: string) {
  return code === 'SAVE10' ? sum * 0.9 : sum
}
