import { type core, safeParse } from 'zod/mini';
import type { Mend, Problem } from '../spec/reading';
import type { Location } from '../text/location';
import { isLiteral } from './literal';
import { misspelling, respelling } from './misspelling';
import { keyAt, pathText } from './places';
import { configProblem, MOST_PROBLEMS, nearest, quoted, Refusal } from './refusal';
import { childSchemas, choicesOf, definitionOf, expectedOf, keysOf, namesOf } from './shape';
import { type Schema, schemasAt, takes } from './shape';
import { entryAt, type Node, nodeAt, type Path, type Scalar } from './tree';

/** Checked keys, with the tree that says where each was written. */
export interface Checked<Keys> {
  keys: Keys;
  node: Node;
}

export function validate<Type extends Schema>(schema: Type, node: Node): Checked<core.output<Type>> {
  const result = safeParse(schema, plain(node, schema));
  if (result.success) return { keys: result.data, node };
  const issues = result.error.issues.slice(0, MOST_PROBLEMS).flatMap(innermost);
  const problems = issues
    .filter((issue) => !isMisspelt(issue, issues, node))
    .flatMap((issue) => describe(issue, schema, node));
  throw new Refusal(problems.slice(0, MOST_PROBLEMS).sort((a, b) => a.location.start - b.location.start));
}

/** The node as plain data. It stops where the schema does, so its cost is bounded whatever aliases repeat. */
function plain(node: Node, schema: Schema | undefined): unknown {
  if (!schema) return null;
  if (node.kind === 'scalar') return scalar(node, schema);
  if (node.kind === 'list') {
    const element = childSchemas(schema, 0).at(0);
    return node.items.map((item) => plain(item, element));
  }
  const entries = [...node.entries].flatMap(([key, { value }]): [string, unknown][] => {
    const child = childSchemas(schema, key, node).at(0);
    return child && isLeftOut(value, child) ? [] : [[key, plain(value, child)]];
  });
  return takes(schema, 'map') ? new Map(entries) : Object.fromEntries(entries);
}

/** A section whose contents are all commented out, or an explicit null for a name. A null number may be a slip. */
function isLeftOut(node: Node, schema: Schema): boolean {
  if (node.kind !== 'scalar' || node.value !== null || definitionOf(schema).type !== 'optional') return false;
  return (
    (node.text !== '' && takes(schema, 'string')) ||
    (['object', 'map', 'array'] as const).some((type) => takes(schema, type))
  );
}

/** What a value means where it stands: 2020 is a name among the features, and `no` is false for `mutable`. */
function scalar(node: Scalar, schema: Schema): unknown {
  const { value, text } = node;
  const choices = choicesOf(schema);
  if (choices.includes('inf') && (value === Infinity || /^(\.?inf|infinity|∞)$/i.test(text))) return 'inf';
  if (choices.includes('off') && value === false) return 'off';
  if (choices.includes('true') && !node.quoted && /^(yes|on|no|off)$/i.test(text)) return /^(yes|on)$/i.test(text);
  if (namesOf(schema) === 'file') return pathText(node);
  return takes(schema, 'string') && !(typeof value === 'number' && takes(schema, 'number')) ? text : value;
}

/** Of a union's complaints, those about the form that the user was writing. */
function innermost(issue: core.$ZodIssue): core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors.find((issues) =>
    issues.every(({ code, path }) => path.length > 0 || code === 'unrecognized_keys'),
  );
  return meant ? meant.flatMap((inner) => innermost({ ...inner, path: [...issue.path, ...inner.path] })) : [issue];
}

function describe(issue: core.$ZodIssue, schema: Schema, root: Node): Problem[] {
  const path = pathOf(issue);
  const node = nodeAt(root, path);
  const schemas = schemasAt(schema, root, path);
  if (issue.code === 'unrecognized_keys') {
    const known = schemas.flatMap((each) => keysOf(each, node)).filter((key) => key !== '$schema');
    return issue.keys.slice(0, MOST_PROBLEMS).map((key) => {
      const [advice, location] = [misplaced(key, known, schema, path), keyAt(root, [...path, key])];
      const unknown = `Unknown ${path.at(-1) === 'rules' ? 'rule' : 'key'} ${quoted(key)}.`;
      return advice
        ? configProblem(`${unknown} ${advice}`, location)
        : misspelling(unknown, { name: key, location }, known, 'keys here');
    });
  }
  const name = subject(path);
  if (!node) {
    const message = `The key ${name} is missing. Add it, with ${expectedOf(schemas)}.`;
    return [configProblem(message, keyAt(root, path.slice(0, -1)))];
  }
  if (node.kind === 'scalar' && node.text === '' && !node.quoted) {
    return [configProblem(`${name} has no value. Give ${expectedOf(schemas)}.`, keyAt(root, path))];
  }
  const { advice, mend } = hint(node, schemas) ?? {};
  const message = `${name} must be ${expectedOf(schemas)}, not ${shown(node)}.${advice ? ` ${advice}` : ''}`;
  return [{ ...configProblem(message, tokenOf(node, root, path)), mend }];
}

/** One slip, one error: a key that is missing because it is misspelt is reported as the latter. */
function isMisspelt(issue: core.$ZodIssue, issues: core.$ZodIssue[], root: Node): boolean {
  const path = pathOf(issue);
  if (nodeAt(root, path)) return false;
  const parent = nodeAt(root, path.slice(0, -1));
  return issues.some(
    (other) =>
      other.code === 'unrecognized_keys' &&
      nodeAt(root, pathOf(other)) === parent &&
      nearest(String(path.at(-1)), other.keys) !== undefined,
  );
}

function pathOf({ path }: core.$ZodIssue): Path {
  return path.map((key) => (typeof key === 'number' ? key : String(key)));
}

/** Advice for a real key in the wrong section, which a slip of indentation gives. */
function misplaced(key: string, known: string[], schema: Schema, path: Path): string | undefined {
  if (known.some((name) => name.toLowerCase() === key.toLowerCase())) return undefined;
  if (path.length > 0 && keysOf(schema).includes(key)) return 'It belongs at the top level of the file.';
  if (path.length > 1) return undefined;
  const section = keysOf(schema).find((name) => childSchemas(schema, name).some((each) => keysOf(each).includes(key)));
  return section && `It belongs under "${section}".`;
}

function subject(path: Path): string {
  const key = path.at(-1);
  if (key === undefined) return 'This';
  return typeof key === 'number' ? `An item of ${subject(path.slice(0, -1))}` : quoted(key);
}

function shown(node: Node): string {
  if (node.kind === 'scalar') return typeof node.value === 'string' ? quoted(node.text) : node.text;
  if (node.kind === 'mapping') return 'a mapping';
  return node.items.length === 0 ? 'an empty list' : `a list of ${node.items.length}`;
}

function hint(node: Node, schemas: Schema[]): { advice: string; mend?: Mend } | undefined {
  if (node.kind !== 'scalar' || typeof node.value !== 'string') return undefined;
  const choices = schemas.flatMap(choicesOf);
  const numeric = schemas.some((schema) => takes(schema, 'number')) && /^[\d.e+-]+$/i.test(node.text);
  if (node.quoted && (numeric || choices.includes(node.text))) return { advice: 'Remove the quotes.' };
  if (/^\d+,\d+$/.test(node.text)) return { advice: 'Write a decimal point.' };
  const close = nearest(node.text, choices);
  if (close === undefined) return undefined;
  return { advice: `Did you mean ${quoted(close)}?`, mend: respelling(node.inner, close, isLiteral(close)) };
}

/** A whole block would be too much to underline. */
function tokenOf(node: Node, root: Node, path: Path): Location {
  return node.kind === 'scalar' || node.flow || !entryAt(root, path) ? node.location : keyAt(root, path);
}
