export interface Discount {
  apply(cents: number): number;
}

export class PercentOff implements Discount {
  constructor(private readonly percent: number) {}

  apply(cents: number): number {
    return Math.round(cents * (1 - this.percent / 100));
  }
}
