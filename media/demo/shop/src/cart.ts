import { applyDiscount } from './discount';
import { withTax } from './tax';

export interface Item {
  sku: string;
  /** In cents. */
  price: number;
  quantity: number;
}

export function subtotal(items: Item[]): number {
  let sum = 0;
  for (const item of items) sum += item.price * item.quantity;
  return sum;
}

export function total(items: Item[], code?: string): number {
  const discounted = applyDiscount(subtotal(items), code);
  return withTax(discounted);
}
