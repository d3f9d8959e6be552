// Completion, hover and go to definition in configs and under [tool.robustlint]. All text is plain.
import type { Completion, KeyHelp } from '../protocol/worker';
import type { Sources } from '../spec/reading';
import { LineIndex, lineOf, type Place } from '../text/location';
import { findSpot, parseWhatCanBe, placeWord, type Spot, type Word, wordAt } from './cursor';
import { lineEnd, lineStart } from './lines';
import { isLiteral, writeKey, writeValue } from './literal';
import { type Format, formatOf, isDataConfig, isModelConfig, isProjectFile } from './names';
import { pathText } from './places';
import { ConfigFiles } from './references';
import { problemsOf } from './refusal';
import { dataSchema, modelSchema, pyprojectSchema, tableSchema } from './schema';
import { aboutOf, childSchemas, choicesOf, expectedOf, keysOf, namesOf, type Schema, schemasAt, takes } from './shape';
import { dialectOf } from './tables';
import { childrenOf, type Node, nodeAt, type Path, SIZE_LIMIT } from './tree';
import { validate } from './validate';

/** The config, unless the file is another tool's. One that is barely begun may yet become ours. */
async function openConfig(uri: string, sources: Sources) {
  const format = formatOf(uri);
  if (!format || !(isModelConfig(uri) || isDataConfig(uri) || isProjectFile(uri))) return undefined;
  const result = await sources.text(uri, SIZE_LIMIT);
  if ('fault' in result || !(result.text.includes('robustlint') || /^\w*$/.test(result.text.replace(/[\s{}"]/g, ''))))
    return undefined;
  const schema: Schema = isProjectFile(uri) ? pyprojectSchema : isDataConfig(uri) ? dataSchema : modelSchema;
  return { text: result.text, format, schema };
}

/** Help is a courtesy: where a reference or a table is at fault, the linter says so. */
async function orNothing<Result>(attempt: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await attempt();
  } catch (error) {
    problemsOf(error);
    return undefined;
  }
}

type Offer = Pick<Completion, 'label' | 'kind' | 'detail'> & { asKey: boolean; asText?: boolean };

export async function complete(uri: string, offset: number, sources: Sources): Promise<Completion[]> {
  const config = await openConfig(uri, sources);
  const word = config && wordAt(config.text, offset, config.format);
  const placed = word && (await placeWord(uri, config.text, word, config.format));
  if (!placed) return [];
  const { text, format, schema } = config;
  const { root, spot } = placed;
  const [before, after] = [
    text.slice(lineStart(text, word.start), word.start),
    text.slice(word.end, lineEnd(text, word.end)),
  ];

  const path = spot.isKey ? spot.path.slice(0, -1) : spot.path;
  // The rest of a pyproject.toml is for other tools.
  if (isProjectFile(uri) && path.length < 2) return [];
  const schemas = schemasAt(schema, root, path);
  const holdsColumn = !spot.isKey && schemas.some((each) => namesOf(each) === 'column');
  // In YAML, the first key of a block reads as a value until its colon is typed.
  const asKey = spot.isKey || (format === 'yaml' && /^[\s-]*["']?$/.test(before) && !holdsColumn);
  const offers = asKey ? keyOffers(schemas, nodeAt(root, path)) : valueOffers(schemas);
  if (holdsColumn || (asKey && schemas.some((each) => takes(each, 'map')))) {
    const names = await orNothing(() => columnsFor(path, root, uri, sources));
    offers.push(...(names ?? []).map((label): Offer => ({ label, kind: 'column', asKey, asText: true })));
  }
  const inHeader = format === 'toml' && /^\s*\[/.test(before) && !before.includes('{');
  const separator = inHeader || /^["']?\s*[:=.]/.test(after) ? '' : { yaml: ': ', json: ': ', toml: ' = ' }[format];
  return offers.map((offer) => {
    const { label, kind, detail } = offer;
    return { label, kind, detail, text: written(offer, word, format, separator), start: word.start, end: word.end };
  });
}

function written({ label, asKey, asText }: Offer, { quote, closed }: Word, format: Format, separator: string): string {
  if (quote) return (quote === '"' ? JSON.stringify(label).slice(1, -1) : label) + (closed ? '' : quote);
  if (asKey) return writeKey(label, format) + separator;
  return !asText && isLiteral(label) ? label : writeValue(label, format);
}

function keyOffers(schemas: Schema[], node: Node | undefined): Offer[] {
  const keys = new Set(schemas.flatMap((schema) => keysOf(schema, node)));
  return [...keys]
    .filter((key) => key !== '$schema' && !nodeAt(node, [key]))
    .map((label) => {
      const detail = descriptionOf(schemas.flatMap((schema) => childSchemas(schema, label, node)));
      return { label, kind: 'key', detail, asKey: true };
    });
}

function valueOffers(schemas: Schema[]): Offer[] {
  return schemas.flatMap((schema) =>
    choicesOf(schema).map((label): Offer => ({
      label,
      kind: 'value',
      detail: aboutOf(schema).description,
      asKey: false,
    })),
  );
}

function descriptionOf(schemas: Schema[]): string {
  return [...new Set(schemas.flatMap((schema) => aboutOf(schema).description ?? []))].join(' ');
}

function textsIn(node: Node | undefined): string[] {
  if (node?.kind === 'scalar') return [node.text];
  return node ? childrenOf(node).flatMap(textsIn) : [];
}

/** The columns that would make sense at this path and are not there yet. */
async function columnsFor(path: Path, root: Node, uri: string, sources: Sources): Promise<string[]> {
  if (isProjectFile(uri)) return [];
  const files = new ConfigFiles(sources);
  let data = isDataConfig(uri) ? root : await files.resolve(nodeAt(root, ['data']) ?? root);
  if (data.kind === 'scalar') data = await files.open(pathText(data), data.location);
  const { keys, node } = validate(tableSchema, await files.resolve(data));
  const target = textsIn(nodeAt(node, ['target']));
  const table = sources.resolve((nodeAt(node, ['path']) ?? node).location.uri, keys.path);
  const result = await sources.table(table, { ...dialectOf(keys), columns: target, maxRows: 20 });
  const header = 'table' in result ? result.table.header.filter((name) => name !== '') : [];

  const features = nodeAt(root, ['features']);
  const used = new Set(textsIn(features && (await files.resolve(features))));
  if (path[0] === 'features') return header.filter((name) => !used.has(name) && !target.includes(name));
  if (path[0] === 'gaming') return header.filter((name) => used.has(name) && !nodeAt(root, [...path, name]));
  if (path[0] !== 'basis') return header.filter((name) => !nodeAt(root, [...path, name]));
  const listed = textsIn(nodeAt(root, path.slice(0, -1)));
  return header.filter((name) => used.has(name) && !listed.includes(name));
}

async function spotAt(
  uri: string,
  offset: number,
  sources: Sources,
): Promise<{ root: Node; spot: Spot; schemas: Schema[] } | undefined> {
  const config = await openConfig(uri, sources);
  const root = config && (await parseWhatCanBe(uri, config.text)).root;
  const spot = findSpot(root, ({ location }) => location.start <= offset && offset <= location.end);
  return config && root && spot && { root, spot, schemas: schemasAt(config.schema, root, spot.path) };
}

export async function hover(uri: string, offset: number, sources: Sources): Promise<KeyHelp | undefined> {
  const found = await spotAt(uri, offset, sources);
  if (!found?.spot.isKey) return undefined;
  const { start, end } = found.spot.token.location;
  if (found.spot.path.at(-1) === '$ref') {
    return { text: 'Takes this value from another file. Findings and fixes land there.', start, end };
  }
  const description = descriptionOf(found.schemas);
  if (description === '') return undefined;
  const single = found.schemas.some((schema) => !takes(schema, 'object') || choicesOf(schema).length > 0);
  return { text: single ? `${description} Takes ${expectedOf(found.schemas)}.` : description, start, end };
}

/** Where a path or a `$ref` leads. */
export async function definition(uri: string, offset: number, sources: Sources): Promise<Place | undefined> {
  const found = await spotAt(uri, offset, sources);
  if (!found) return undefined;
  const { root, spot, schemas } = found;
  if (spot.path.at(-1) !== '$ref') {
    const isPath = !spot.isKey && spot.token.text !== '' && schemas.some((schema) => namesOf(schema) === 'file');
    return isPath ? lineOf(sources.resolve(uri, pathText(spot.token)), 1) : undefined;
  }
  const start = { node: nodeAt(root, spot.path.slice(0, -1)) ?? root };
  const referent = await orNothing(() => new ConfigFiles(sources).follow(start));
  if (!referent) return undefined;
  const { document, location } = referent.entry?.key ?? referent.node;
  return { uri: document.uri, range: new LineIndex(document.text).range(location) };
}
