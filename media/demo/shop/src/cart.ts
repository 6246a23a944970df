import { applyDiscount } from './discount'

export interface Item {
  price: number
  qty: number
}

export function total(items: Item[], code?: string) {
  let sum = 0
  for (const item of items) sum += item.price * Math.max(0, item.qty)
  return applyDiscount(sum, code)
}
