import { Cart } from './cart';
import { isPayable, pay } from './checkout';
import { PercentOff } from './discounts';

export function main(): void {
  const cart = new Cart(new PercentOff(10));
  cart.items.push({ name: 'Star chart', cents: 1250 });
  if (isPayable(cart)) console.log(pay(cart));
}
