import type { Discount } from './discounts';

export interface Item {
  name: string;
  cents: number;
}

export class Cart {
  readonly items: Item[] = [];

  constructor(private readonly discount: Discount) {}

  /** What is due, in cents. */
  total(): number {
    return this.discount.apply(this.items.reduce((sum, item) => sum + item.cents, 0));
  }
}
