import { asFrame, vectorOf } from '../pandas/build';
import { Frame } from '../pandas/frame';
import { checkSize, PyList } from '../values/containers';
import type { Context } from '../values/context';
import { asInteger } from '../values/convert';
import type { Call, Entry, Library } from '../values/entry';
import { sequence, takeRows, unlabelled } from '../values/rows';
import { Constant, known, NONE, refuse, type Unknown, type Value } from '../values/value';
import { globalGenerator, GlobalRandom, RandomState } from './generator';

function seeded(seed: Value): RandomState {
  const number = asInteger(seed, 'the seed');
  return number >= 0 && number < 2 ** 32 ? new RandomState(number) : refuse('the seed is out of range', 'ValueError');
}

/** The generator that a `random_state` argument means, about to be drawn from. */
export function generatorFor(state: Value | undefined, context: Context): RandomState | undefined {
  if (!state) return globalGenerator(context);
  const generator = known(state);
  if (!(generator instanceof RandomState)) return seeded(generator);
  context.mutate(generator);
  return generator;
}

/** Says that the generator that a `random_state` argument means was drawn from in a way that is not known. */
export function loseGenerator(state: Value | undefined, cause: Unknown, context: Context): Unknown {
  context.expose([state ?? context.singleton(GlobalRandom)], cause);
  return cause.with({ harmless: true });
}

function drawing(parameters: string, run: (call: Call, generator: RandomState) => Value, changes?: string): Entry {
  return {
    parameters,
    run: (call) =>
      run(call, globalGenerator(call.context) ?? refuse('this is random, and no `np.random.seed` decides it')),
    otherwise(cause, call) {
      const changed = changes === undefined ? undefined : call.argument(changes)?.value;
      if (changed) call.context.expose([changed], cause);
      return loseGenerator(undefined, cause, call.context);
    },
  };
}

function shuffled(frame: Frame, generator: RandomState): Frame {
  return new Frame(
    frame.isFlat ? 'vector' : 'matrix',
    unlabelled(takeRows(frame.rows, generator.shuffle(sequence(frame.count)))),
    frame.columns,
  );
}

const UNIFORM = drawing('size', (call, generator) => {
  const length = call.integer('size');
  checkSize(length);
  return vectorOf(
    Array.from({ length }, () => generator.uniform()),
    'float',
  );
});

export const RANDOM: Library = {
  'numpy.random.RandomState': { parameters: 'seed', run: (call) => seeded(call.value('seed')) },
  'numpy.random.seed': {
    parameters: 'seed',
    run(call) {
      const global = call.context.singleton(GlobalRandom);
      call.context.mutate(global);
      global.generator = seeded(call.value('seed'));
      return NONE;
    },
    otherwise: (cause, { context }) => loseGenerator(undefined, cause, context),
  },
  'numpy.random.rand': UNIFORM,
  'numpy.random.random': UNIFORM,
  'numpy.random.permutation': drawing('x', (call, generator) => {
    const given = call.value('x');
    if (!(given instanceof Constant)) return shuffled(asFrame(given, call.context), generator);
    checkSize(call.integer('x'));
    return vectorOf([...generator.shuffle(sequence(call.integer('x')))], 'int');
  }),
  'numpy.random.shuffle': drawing(
    'x',
    (call, generator) => {
      const target = known(call.value('x'));
      if (target instanceof PyList) {
        call.context.mutate(target);
        target.items = Array.from(generator.shuffle(sequence(target.items.length)), (place) => target.items[place]);
      } else if (target instanceof Frame && target.isArray) target.become(shuffled(target, generator), call.context);
      else refuse('shuffling this is not understood');
      return NONE;
    },
    'x',
  ),
};
