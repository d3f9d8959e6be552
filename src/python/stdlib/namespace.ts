import { Scope } from '../language/scope';
import type { Context } from '../values/context';
import type { Awaitable, Value } from '../values/value';

/** An object that is only its attributes. */
export class Namespace extends Scope {
  constructor(
    override readonly typeName: string,
    attributes: Iterable<readonly [string, Value]> = [],
  ) {
    super('');
    for (const [name, value] of attributes) this.names.set(name, value);
  }

  override parts(): Value[] {
    return [...this.names.values()];
  }

  override attribute(name: string, context: Context): Awaitable<Value | undefined>;
  override attribute(name: string): Awaitable<Value | undefined> {
    return this.names.get(name);
  }
}
