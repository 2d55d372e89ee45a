import type { Cart } from './cart';

export function isPayable(cart: Cart): boolean {
  return cart.total() > 0;
}

export function pay(cart: Cart): string {
  const due = cart.total();
  return `Paid ${(due / 100).toFixed(2)}`;
}
