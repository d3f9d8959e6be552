import type { Context } from '../values/context';
import { Builtin, type Call } from '../values/entry';
import { Constant, Immutable, refuse, type Value } from '../values/value';
import { operate } from './arithmetic';
import { converted } from './dtypes';
import { Frame } from './frame';

/** Stands for every cell of a column at once, so that arithmetic on it gives an expression that the attack can move. */
export class AnyCell extends Immutable {
  readonly typeName = 'cell';

  /** With `decide`, a test on the cell has the outcome that it gives. */
  constructor(
    readonly series: Frame,
    readonly decide?: (test: Frame) => boolean,
  ) {
    super();
  }

  /** What was computed from it. */
  with(value: Value): AnyCell {
    return value instanceof Frame ? new AnyCell(value, this.decide) : refuse('this depends on the cell');
  }

  override truth(): boolean {
    return this.decide?.(this.series) ?? refuse('this depends on the cell');
  }

  override operate(operator: string, other: Value, reflected: boolean, context: Context): Value {
    const operand =
      other instanceof AnyCell ? other.series : other instanceof Constant ? other : refuse('this depends on the cell');
    // Truth values add up in Python, but not in NumPy.
    const own =
      this.series.only.dtype === 'bool' && '+*'.includes(operator)
        ? this.series.map((column) => converted(column, this.series.rows, 'int'))
        : this.series;
    return this.with(operate(operator, reflected ? operand : own, reflected ? own : operand, context));
  }

  override unary(operator: string, context: Context): Value {
    return operator === '-' ? this.operate('*', new Constant(-1), false, context) : refuse('this depends on the cell');
  }

  override attribute(name: string, context: Context): Value | undefined {
    const method = name === 'abs' || name === 'round' ? this.series.attribute(name, context) : undefined;
    const run = async ({ rest }: Call) =>
      this.with(
        await context.invoke(
          method ?? this,
          rest.map(({ value }) => value),
        ),
      );
    return method && new Builtin(name, { parameters: '*values', run }, undefined);
  }
}
