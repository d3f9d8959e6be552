import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { writeValue } from '../../config/literal';
import type { Problem } from '../../spec/reading';
import type { Table } from '../../table/table';
import type { Data, Failed, Site } from './fit';
import { featuresOf } from './lineage';
import type { Texts } from './texts';

const FAMILY_BY_NAME: [RegExp, string][] = [
  [/logi|classifier|^(linear)?svc$/i, 'logistic'],
  [/poisson/i, 'poisson'],
  [/gamma/i, 'gamma'],
];

function namesIn(data: Data | undefined, { header }: Table): string[] {
  const names = data?.columns.flatMap(({ expression }) => featuresOf(expression)) ?? [];
  return [...new Set(names)].filter((name) => header.includes(name));
}

/** The column that the text of the target's argument names, as `df["price"]` and `df.price` do. */
function namedTarget({ target }: Failed, { header }: Table, texts: Texts): string | undefined {
  const [, quoted, attribute] = /['"]([^'"]+)['"]|\.(\w+)/.exec(target ? texts.at(target) : '') ?? [];
  return header.find((name) => name === quoted || name === attribute);
}

/** A model config beside the script, with what is known of a fit. It needs a table and a target at least. */
export function draftOf(
  script: string,
  site: Site,
  failure: Failed,
  tables: readonly Table[],
  texts: Texts,
): Problem['draft'] {
  const used = (failure.X ?? failure.y)?.rows.base.file?.uri;
  const table = tables.findLast(({ uri }) => uri === (used ?? uri));
  const target = table && (namesIn(failure.y, table).at(0) ?? namedTarget(failure, table, texts));
  if (!target) return undefined;
  const numbers = table.columns.filter(({ kind }) => kind === 'numeric').map(({ name }) => name);
  const known = namesIn(failure.X, table);
  const features = (known.length > 0 ? known : numbers).filter((name) => name && name !== target);
  if (features.length === 0) return undefined;
  const column = table.columns.find(({ name }) => name === target);
  const named = FAMILY_BY_NAME.find(([pattern]) => pattern.test(site.name))?.[1] ?? 'linear';
  const family = column?.kind === 'text' ? (column.levels.length > 2 ? 'multinomial' : 'logistic') : named;
  const path = unescape(posix.relative(posix.dirname(new URL(script).pathname), new URL(table.uri).pathname));
  const lines = [
    '# Drafted from the part of the script that was understood. Check it against the model that you train.',
    'robustlint: 1',
    'data:',
    `  path: ${writeValue(path, 'yaml')}`,
    `  target: ${writeValue(target, 'yaml')}`,
    'model:',
    `  family: ${family}`,
    'features:',
    ...features.map((name) => `  - ${writeValue(name, 'yaml')}`),
  ];
  return { uri: script.replace(/\.\w+$/, '.model.yaml'), text: `${lines.join('\n')}\n` };
}
