/** A cache that drops what was used longest ago. */
export class Recent<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly limit: number) {}

  get(key: string, create: () => Value, isCurrent: (value: Value) => boolean = () => true): Value {
    const known = this.values.get(key);
    const value = known !== undefined && isCurrent(known) ? known : create();
    this.values.delete(key);
    this.values.set(key, value);
    const [oldest] = this.values.keys();
    if (this.values.size > this.limit && oldest !== undefined) this.values.delete(oldest);
    return value;
  }
}
