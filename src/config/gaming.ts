// From a `gaming` section, in a config or in pyproject.toml, to what it means for one model.
import { familyOf } from '../model/family';
import { hasManyOutputs, type LinkName } from '../protocol/family';
import { fileName } from '../protocol/file-name';
import type { Allowance, Claimable, Gaming, Interval } from '../spec/gaming';
import type { Problem, ReadModel } from '../spec/reading';
import { inputsRead, type ModelSpec } from '../spec/spec';
import type { Location } from '../text/location';
import { asNumberLevel } from './levels';
import { misspelling } from './misspelling';
import { spellingFinder } from './outline';
import { keyAt, settingAt, valueAt } from './places';
import { configProblem, nearest, quoted, refuse, refuseAny } from './refusal';
import type { ClaimKeys, GamingKeys } from './schema';
import { type Node, nodeAt } from './tree';
import type { Checked } from './validate';

export interface GamingSection extends Checked<GamingKeys> {
  /** Its key. */
  location: Location;
}

const INTERVAL_KEYS = ['up', 'down', 'min', 'max'] as const;

/** The open interval in which a mean lies, where that is not the whole line. */
const RANGES: Partial<Record<LinkName, { high: number; text: string }>> = {
  log: { high: Infinity, text: 'a mean above 0' },
  logit: { high: 1, text: 'a probability, between 0 and 1' },
  probit: { high: 1, text: 'a probability, between 0 and 1' },
};

/** The section of a config or of `[tool.robustlint]`, checked for what needs no model and the schema cannot see. */
export function gamingSectionOf({ keys, node }: Checked<{ gaming?: GamingKeys }>): GamingSection | undefined {
  const [{ gaming }, own] = [keys, nodeAt(node, ['gaming'])];
  if (!gaming || !own) return undefined;
  if (gaming.columns.size === 0) {
    const message = '"columns" names no column. List those that can be misreported, each with how far.';
    refuse('config', message, keyAt(own, ['columns']));
  }
  refuseAny(
    [...gaming.columns].flatMap(([name, claim]) => claimProblems(claim, nodeAt(own, ['columns', name]) ?? own)),
  );
  return { keys: gaming, node: own, location: settingAt(node, ['gaming']) ?? own.location };
}

function claimProblems(claim: ClaimKeys, node: Node): Problem[] {
  const { min = -Infinity, max = Infinity, to } = claim;
  const beside = to && INTERVAL_KEYS.find((key) => claim[key] !== undefined);
  if (beside) {
    const message = `"${beside}" cannot stand beside "to". Give either the values that may be claimed, or an interval.`;
    return [configProblem(message, keyAt(node, [beside]))];
  }
  const message = `"min" is ${min}, which is above "max", ${max}. Swap them.`;
  return min > max ? [configProblem(message, valueAt(node, ['min']))] : [];
}

/** Every name by which the section may mean a column of this model's tables, with the model's own name for it. */
function namesOf({ spec, header = [], labelOf = String, offsetColumn }: ReadModel): Map<string, string> {
  const own = [
    ...spec.inputs.flatMap(({ name, derivedFrom = [] }) => [name, ...derivedFrom]),
    ...(spec.unfollowed ?? []),
    ...(offsetColumn ? [offsetColumn.name] : []),
  ];
  // The model's own come last, since the later of two names that differ only in blanks is the one that is found.
  const others = header.filter((name) => name && !own.includes(name));
  return new Map([
    ...others.map((name) => [name, labelOf(name)] as const),
    ...own.map((name) => [name, name] as const),
  ]);
}

/** A project's section is meant for other models if this one's table has none of its columns, however they are spelt. */
export function isForAnotherTable({ keys }: GamingSection, model: ReadModel): boolean {
  const names = [...namesOf(model).keys()];
  return [...keys.columns.keys()].every((name) => nearest(name, names) === undefined);
}

/** Refuses a section that does not fit the model. */
export function gamingOf(section: GamingSection, model: ReadModel): Gaming {
  const [{ keys, node, location }, { spec }] = [section, model];
  const { wants, threshold } = keys;
  if (hasManyOutputs(spec.family)) {
    const cure = 'Model the one class that matters against the rest, or remove the section.';
    const found = `the multinomial model of ${quoted(spec.target.name)} predicts several`;
    refuse('config', `"gaming" needs one prediction to push up or down, but ${found}. ${cure}`, location);
  }
  const problems: Problem[] = [];
  const range = RANGES[familyOf(spec).link];
  if (range && threshold !== undefined && !(threshold > 0 && threshold < range.high)) {
    const found = `the ${spec.family} model of ${quoted(spec.target.name)} predicts ${range.text}`;
    const message = `No prediction can cross a threshold of ${threshold}: ${found}. Choose one in that range.`;
    problems.push(configProblem(message, valueAt(node, ['threshold'])));
  }

  const labels = namesOf(model);
  const names = [...labels.keys()];
  const find = spellingFinder(names);
  const columns: Claimable[] = [];
  for (const [written, claim] of keys.columns) {
    const key = { name: written, location: keyAt(node, ['columns', written]) };
    // A recorded run shows only the columns that the library was given, and any column may lie behind those.
    const name = labels.get(find(written) ?? written) ?? (model.header ? undefined : written);
    if (name === undefined) {
      const table = fileName(spec.train.table.uri);
      problems.push(misspelling(`${table} has no column ${quoted(written)}.`, key, names, 'columns'));
    } else if (columns.some((column) => column.name === name)) {
      problems.push(configProblem(`${quoted(name)} is listed twice. Remove one.`, key.location));
    } else {
      const way = model.header ? wayOf(name, model) : { isUnfollowed: true };
      const at = nodeAt(node, ['columns', written]) ?? node;
      columns.push({ name, ...way, claims: claimsOf({ keys: claim, node: at }, name, way, spec, problems) });
    }
  }
  refuseAny(problems);
  return { wants, threshold, columns, location };
}

type Way = Pick<Claimable, 'input' | 'offset' | 'isUnfollowed'>;

/** How a column reaches the model's prediction. */
function wayOf(name: string, { spec, offsetColumn }: ReadModel): Way {
  const used = inputsRead(spec);
  const offset = offsetColumn?.name === name ? offsetColumn.form : undefined;
  const isHidden =
    used.some((input) => spec.inputs[input].derivedFrom?.includes(name)) ||
    (!offset && spec.unfollowed?.includes(name));
  return isHidden ? { isUnfollowed: true } : { input: used.find((input) => spec.inputs[input].name === name), offset };
}

function claimsOf(
  { keys, node }: Checked<ClaimKeys>,
  name: string,
  { input, offset }: Way,
  spec: ModelSpec,
  problems: Problem[],
): Claimable['claims'] {
  const levels = input === undefined ? undefined : spec.inputs[input].levels;
  if (!keys.to) {
    const key = levels && INTERVAL_KEYS.find((each) => keys[each] !== undefined);
    const message = `${quoted(name)} is categorical, so it has no ${quoted(key ?? '')}. List the levels that may be claimed under "to".`;
    if (key) problems.push(configProblem(message, keyAt(node, [key])));
    return levels ? { to: [] } : intervalOf(keys);
  }
  if (input === undefined && !offset) return { to: [] };
  // A level without training rows has no coefficient, and would pass for the first.
  const trained = levels && new Set(spec.train.inputs[input ?? 0]);
  const known = levels?.filter((_, code) => trained?.has(code));
  const to = keys.to.map((text, index) => {
    const value = known ? (levels?.indexOf(levelAmong(known, text) ?? '') ?? -1) : Number(asNumberLevel(text));
    const location = valueAt(node, ['to', index]);
    if (known && value < 0) {
      const absent = `No training row has the level ${quoted(text)} of ${quoted(name)}.`;
      problems.push(misspelling(absent, { name: text, location }, known, 'levels'));
    } else if (!Number.isFinite(value)) {
      const message = `${quoted(name)} holds numbers, so it cannot be claimed as ${quoted(text)}. Give a number.`;
      problems.push(configProblem(message, location));
    }
    return value;
  });
  return { to };
}

function levelAmong(levels: readonly string[], text: string): string | undefined {
  return spellingFinder(levels)(text) ?? levels.find((level) => asNumberLevel(level) === asNumberLevel(text));
}

function intervalOf({ up = 0, down = 0, min = -Infinity, max = Infinity }: ClaimKeys): Interval {
  const allowance = (written: number | string): Allowance => ({
    amount: Number.parseFloat(String(written)),
    isPercent: typeof written === 'string',
  });
  return { up: allowance(up), down: allowance(down), min, max };
}
