import { Constant, Unknown, type Value } from '../values/value';
import { assign } from './assignment';
import { endsRun, handlerFor } from './exceptions';
import { itemsOrUnknown, operate, truthOf, valueOf } from './expressions';
import { either, type Guard, objectsIn, Raised } from './machine';
import type { Site } from './site';
import { type Exits, runBlock, type Signal } from './statements';
import type { Statement, StatementOf } from './syntax';

/** A `for` that has more items, or has taken more steps, goes on as a loop over an unknown. */
const [LOOP_ITEMS, LOOP_STEPS] = [25_000, 150_000];

type Work = () => Promise<Signal | undefined>;

/** Does work that may not happen, so that all it changes becomes unknown. `changes` collects what that was. */
export async function doubtfully(
  cause: Unknown,
  site: Site,
  work: Work,
  changes?: Set<string>,
): Promise<Signal | undefined> {
  const doubt = site.machine.open(cause);
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Raised)) throw error;
    site.machine.mayRaise(cause);
    return undefined;
  } finally {
    if (changes) for (const change of doubt.changes()) changes.add(change);
    site.machine.close(doubt);
  }
}

/** Does work that may happen any number of times: again and again until it changes nothing new. Only the last pass is recorded. */
export async function repeatDoubtfully(cause: Unknown, site: Site, work: Work): Promise<Signal | undefined> {
  const { records } = site.machine;
  const [recorded, changes] = [records.length, new Set<string>()];
  for (let pass = 0; ; pass++) {
    const count = changes.size;
    records.length = recorded;
    const signal = await doubtfully(cause, site, work, changes);
    // Each pass may make and change new objects, so the count need not settle.
    if (changes.size === count || pass === 4) return signal;
  }
}

/** After an exit that may have been taken, all up to where it leads may not happen. */
function mayExit(signal: Signal | undefined, cause: Unknown, site: Site, { call, loop }: Exits): void {
  if (signal?.kind === 'return' && call) {
    call.doubt ??= site.machine.open(cause);
    call.values.push(signal.value);
  } else if (signal && signal.kind !== 'return' && loop) loop[signal.kind] ??= site.machine.open(cause);
}

/** Runs one of the blocks, though it is not known which. */
async function runEither(cause: Unknown, blocks: Statement[][], site: Site, exits: Exits): Promise<Signal | undefined> {
  const live = blocks.filter((block) => !endsRun(block));
  if (live.length < blocks.length) site.machine.mayRaise(cause);
  if (live.length <= 1) return runBlock(live.at(0) ?? blocks[0], site, exits);
  const signals: (Signal | undefined)[] = [];
  for (const block of live) signals.push(await doubtfully(cause, site, () => runBlock(block, site, exits)));
  const [first] = signals;
  if (first && signals.every((signal) => signal?.kind === first.kind)) {
    const values = signals.map((signal) => (signal?.kind === 'return' ? signal.value : undefined));
    return first.kind === 'return' ? { kind: 'return', value: either(cause, values) } : first;
  }
  for (const signal of signals) mayExit(signal, cause, site, exits);
  return undefined;
}

function undecided(cause: Unknown, site: Site): Unknown {
  return site.unknown(`which way this goes is not known, since ${cause.reason.replace(/^which way .*?, since /, '')}`);
}

export async function runIf(
  { condition, body, otherwise }: StatementOf<'if'>,
  site: Site,
  exits: Exits,
): Promise<Signal | undefined> {
  const truth = truthOf(await valueOf(condition, site), site);
  if (truth instanceof Unknown) return runEither(undecided(truth, site), [body, otherwise], site, exits);
  return runBlock(truth ? body : otherwise, site, exits);
}

export async function runMatch(
  { subject, cases }: StatementOf<'match'>,
  outer: Site,
  exits: Exits,
): Promise<Signal | undefined> {
  const site = outer.at(subject.at);
  const value = await valueOf(subject, site);
  for (const [index, { pattern, guard, body }] of cases.entries()) {
    let truth = pattern === 'other' ? site.unknown('this pattern is not understood') : pattern === 'any';
    for (const option of Array.isArray(pattern) ? pattern : []) {
      if (truth === false) truth = truthOf(operate('==', value, await valueOf(option, site), site), site);
    }
    if (truth === true && guard) truth = truthOf(await valueOf(guard, site), site);
    if (truth === true) return runBlock(body, site, exits);
    if (truth === false) continue;
    const [cause, open] = [undecided(truth, site), cases.slice(index)];
    for (const name of open.flatMap(({ captures }) => captures))
      site.machine.bind(site.scope, name, cause.with({ aliases: objectsIn([value]) }));
    return runEither(cause, [...open.map((option) => option.body), []], site, exits);
  }
  return undefined;
}

/** Says how the next pass begins: true to go on, false to stop, or why it is not known. */
type Advance = (inDoubt?: Unknown) => Promise<boolean | Unknown>;

async function runLoop(
  { body, otherwise }: StatementOf<'for' | 'while'>,
  advance: Advance,
  site: Site,
  outer: Exits,
): Promise<Signal | undefined> {
  const loop: NonNullable<Exits['loop']> = {};
  const pass = async () => {
    try {
      return await runBlock(body, site, { ...outer, loop });
    } finally {
      site.machine.close(loop.continue);
      loop.continue = undefined;
    }
  };
  let cause: Unknown | undefined;
  try {
    for (;;) {
      await site.machine.step(site.location);
      const next = await advance(loop.break?.cause);
      if (next === false) break;
      if (next instanceof Unknown) {
        cause = next;
        site.machine.close(loop.break);
        const signal = await repeatDoubtfully(next, site, async () =>
          (await advance(next)) === false ? undefined : pass(),
        );
        if (signal?.kind === 'return') mayExit(signal, next, site, outer);
        break;
      }
      const signal = await pass();
      if (signal?.kind === 'break') return undefined;
      if (signal?.kind !== 'return') continue;
      if (!loop.break) return signal;
      mayExit(signal, loop.break.cause, site, outer);
      return undefined;
    }
  } finally {
    site.machine.close(loop.break);
  }
  cause ??= loop.break?.cause;
  return cause && otherwise.length > 0
    ? runEither(cause, [otherwise, []], site, outer)
    : runBlock(otherwise, site, outer);
}

export function runWhile(statement: StatementOf<'while'>, site: Site, exits: Exits): Promise<Signal | undefined> {
  const advance: Advance = async (inDoubt) => {
    const truth = truthOf(await valueOf(statement.condition, site), site);
    if (truth instanceof Unknown) return undecided(truth, site);
    return truth && (inDoubt ?? exits.call?.doubt?.cause ?? true);
  };
  return runLoop(statement, advance, site, exits);
}

export async function runFor(statement: StatementOf<'for'>, site: Site, exits: Exits): Promise<Signal | undefined> {
  const source = await valueOf(statement.source, site);
  let items = itemsOrUnknown(source, site, LOOP_ITEMS);
  const [start, length] = [site.machine.steps, lengthOf(source)];
  let index = 0;
  const advance: Advance = async () => {
    if (!(items instanceof Unknown)) {
      const changed = lengthOf(source) !== length;
      if (!changed && index >= items.length) return false;
      if (changed || site.machine.steps - start > LOOP_STEPS) {
        const reason = changed ? 'this loop changes the list that it runs over' : 'this loop is too long to follow';
        items = site.unknown(reason).with({ harmless: true, aliases: objectsIn(items) });
      }
    }
    await assign(statement.target, items instanceof Unknown ? items : items[index++], site);
    return items instanceof Unknown ? items : true;
  };
  return runLoop(statement, advance, site, exits);
}

function lengthOf(source: Value): number | undefined {
  return source instanceof Constant || source instanceof Unknown || source.typeName !== 'list'
    ? undefined
    : source.size?.();
}

export async function runTry(statement: StatementOf<'try'>, site: Site, exits: Exits): Promise<Signal | undefined> {
  let signal: Signal | undefined;
  try {
    signal = await runGuarded(statement, site, exits);
  } catch (error) {
    if (error instanceof Raised) await runBlock(statement.last, site, exits);
    throw error;
  }
  return (await runBlock(statement.last, site, exits)) ?? signal;
}

async function runGuarded(
  { body, handlers, otherwise }: StatementOf<'try'>,
  site: Site,
  exits: Exits,
): Promise<Signal | undefined> {
  const { machine } = site;
  const survivors = handlers.filter((handler) => !endsRun(handler.body));
  const guard: Guard = { handlers, recovers: survivors.length > 0 };
  let signal: Signal | undefined;
  let rest = otherwise;
  machine.guards.push(guard);
  try {
    signal = await runBlock(body, site, exits);
  } catch (error) {
    const handler = error instanceof Raised ? handlerFor(handlers, error.className) : undefined;
    if (!handler || !(error instanceof Raised)) {
      machine.close(guard.doubt);
      throw error;
    }
    if (endsRun(handler.body))
      throw new Raised(handler.body.at(-1)?.type === 'raise' ? error.className : 'SystemExit', error.why);
    if (handler.name) machine.bind(site.scope, handler.name, error.why.with({ harmless: true }));
    rest = handler.body;
  } finally {
    machine.guards.pop();
  }
  try {
    signal ??= await runBlock(rest, site, exits);
  } finally {
    machine.close(guard.doubt);
  }
  if (!guard.doubt) return signal;
  const { cause } = guard.doubt;
  mayExit(signal, cause, site, exits);
  for (const { name, body: block } of survivors) {
    if (name) machine.bind(site.scope, name, cause.with({ harmless: true }));
    mayExit(await doubtfully(cause, site, () => runBlock(block, site, exits)), cause, site, exits);
  }
  return undefined;
}
