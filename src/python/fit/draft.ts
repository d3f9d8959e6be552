import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { beforeFitting } from '../../analysis/ill-posed';
import { type Literal, writeKey, writePair, writeValue } from '../../config/literal';
import { readConfig } from '../../config/read';
import { tableSchema } from '../../config/schema';
import { type Problem, type Sources, withText } from '../../spec/reading';
import type { Table, TableRequest } from '../../table/table';
import { nodesOf, withoutNotes } from '../values/expression';
import { type Data, type Failed, OutOfScope, type Site } from './fit';
import { featuresOf } from './lineage';

type Draft = NonNullable<Problem['draft']>;

/** A table, and how the script read it. */
export interface ReadTable {
  table: Table;
  request: TableRequest;
}

const FAMILY_BY_NAME: [RegExp, string][] = [
  [/logi/i, 'logistic'],
  [/poisson/i, 'poisson'],
  [/gamma/i, 'gamma'],
];

/** The name alone does not say what these fit, or a draft would leave out their lasso. */
const NEEDS_MORE_KEYS = /glm|tweedie|negative_?binomial|probit|classifier|lasso|elastic|CV$/i;

/** What a config has its own way of saying. */
const IMPLIED = /^(conventions|columns|asText)$/;

function namesIn(data: Data | undefined): string[] | undefined {
  const names = data?.columns.flatMap(({ label, expression }) =>
    withoutNotes(expression).kind === 'unknown' ? String(label) : featuresOf(expression),
  );
  return names && [...new Set(names)];
}

/** The keys that make a config read the table as the script does. Undefined if it has none for some option. */
function readerKeys({ skipFilledRows = 0, skipRows = 0, ...request }: TableRequest): [string, Literal][] | undefined {
  const options: [string, Literal | undefined][] = Object.entries({ ...request, skipRows: skipRows + skipFilledRows });
  const keys = options.flatMap(([key, value]): [string, Literal][] => {
    const isDefault = key === 'header' ? value === true : !value || (Array.isArray(value) && value.length === 0);
    return value === undefined || isDefault || IMPLIED.test(key) ? [] : [[key, value]];
  });
  return keys.every(([key]) => key in tableSchema.shape) ? keys : undefined;
}

/** Writes model configs beside a script, with what is known of the fits that are not analysed. */
export class Drafter {
  private readonly uri: string;
  private readonly checks = new Map<string, Promise<boolean>>();

  constructor(
    private readonly script: string,
    private readonly tables: readonly ReadTable[],
    private readonly sources: Sources,
  ) {
    this.uri = script.replace(/\.\w+$/, '.model.yaml');
  }

  /** There is one only if the target and every feature are columns of one table, and the config opens with no error. */
  async draft(site: Site, { cause, X, y, presumed }: Failed): Promise<Draft | undefined> {
    const [target, ...others] = namesIn(y) ?? presumed?.y ?? [];
    const features = (namesIn(X) ?? presumed?.X ?? []).filter((name) => name !== target);
    if (cause instanceof OutOfScope || !target || others.length > 0 || features.length === 0) return undefined;
    const used = (X ?? y)?.rows.base.file?.uri;
    const read = this.tables.findLast(
      ({ table }) =>
        table.uri === (used ?? table.uri) && [target, ...features].every((name) => table.header.includes(name)),
    );
    const keys = read && readerKeys(read.request);
    const model = read && modelKeys(site, target, y, read.table);
    if (!keys || !model) return undefined;

    const { table, request } = read;
    const encoded = X?.columns.filter(({ expression }) => nodesOf(expression).some(({ kind }) => kind === 'indicator'));
    const levelled = new Set([
      ...(request.asText ?? []),
      ...(encoded ?? []).flatMap(({ expression }) => featuresOf(expression)),
    ]);
    const numeric = table.columns.filter(
      ({ name, kind }) => kind === 'numeric' && features.includes(name) && !levelled.has(name),
    );
    const categorical = features.filter((name) => levelled.has(name));
    const path = unescape(posix.relative(posix.dirname(new URL(this.script).pathname), new URL(table.uri).pathname));
    const indented = (pairs: [string, Literal][]) => pairs.map(([key, value]) => `  ${writePair(key, value, 'yaml')}`);
    const text = [
      '# Drafted from the part of the script that was understood. Check it against the model that you train.',
      'robustlint: 1',
      'data:',
      ...indented([['path', path], ['target', target], ...keys]),
      ...(categorical.length > 0 ? ['  columns:'] : []),
      ...categorical.map((name) => `    ${writeKey(name, 'yaml')}: { type: categorical }`),
      'model:',
      ...indented(model),
      'features:',
      ...features.map((name) => `  - ${writeValue(name, 'yaml')}`),
      '',
    ].join('\n');
    const check =
      this.checks.get(text) ??
      this.opens(
        text,
        numeric.map(({ name }) => name),
      );
    this.checks.set(text, check);
    return (await check) ? { uri: this.uri, text } : undefined;
  }

  /** Whether the config gives a model in which these columns are numbers, as they are in the script. */
  private async opens(text: string, numeric: readonly string[]): Promise<boolean> {
    const { sources, uri } = this;
    const { models, problems } = await readConfig(uri, withText(sources, uri, text), { named: true });
    const spec = models.at(0)?.spec;
    if (!spec || problems.some(({ severity = 'error' }) => severity === 'error') || beforeFitting(spec)) return false;
    return !spec.inputs.some(({ name, levels }) => levels && numeric.includes(name));
  }
}

/** Undefined where the script computes its target, which a config cannot. */
function modelKeys(site: Site, target: string, y: Data | undefined, table: Table): [string, Literal][] | undefined {
  if (NEEDS_MORE_KEYS.test(site.name)) return undefined;
  const column = table.columns.find(({ name }) => name === target);
  const node = y && withoutNotes(y.columns[0].expression);
  const classes =
    column?.kind === 'text'
      ? column.levels.length
      : new Set(column?.values.filter((value) => !Number.isNaN(value))).size;
  const family = FAMILY_BY_NAME.find(([pattern]) => pattern.test(site.name))?.[1] ?? 'linear';
  if (node && node.kind !== 'unknown' && !(node.kind === 'leaf' && node.raw)) {
    // Classes may be given codes, as long as they stay as many.
    const codes = node.kind === 'leaf' && node.cells instanceof Float64Array ? node.cells : [];
    if (family !== 'logistic' || new Set(codes.filter((code) => !Number.isNaN(code))).size !== classes)
      return undefined;
  }
  if (family !== 'logistic') return [['family', family]];
  // scikit-learn's default of C = 1, without which classes that separate would have no fit.
  const ridge: [string, Literal][] =
    site.name === 'LogisticRegression' ? [['ridge', Number((1 / table.rowCount).toPrecision(2))]] : [];
  return [['family', classes > 2 ? 'multinomial' : 'logistic'], ...ridge];
}
