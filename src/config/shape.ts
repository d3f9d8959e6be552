// Questions about the zod schema, asked of one place in a document at a time.
import type { core } from 'zod/mini';
import { ABOUT, type About } from './schema';
import { type Node, nodeAt, type Path } from './tree';

export type Schema = core.$ZodType;

export function definitionOf(schema: Schema): core.$ZodTypes['_zod']['def'] {
  return (schema as core.$ZodTypes)._zod.def;
}

export function aboutOf(schema: Schema): About {
  const definition = definitionOf(schema);
  return { ...(definition.type === 'optional' && aboutOf(definition.innerType)), ...ABOUT.get(schema) };
}

/** The forms that a value may take. A basis entry's `type` in `node` picks one. */
function formsOf(schema: Schema, node?: Node): Schema[] {
  const definition = definitionOf(schema);
  if (definition.type === 'optional') return formsOf(definition.innerType, node);
  if (definition.type !== 'union') return [schema];
  const forms = definition.options.flatMap((option) => formsOf(option));
  const type = nodeAt(node, ['type']);
  if (type?.kind !== 'scalar') return forms;
  const chosen = forms.filter((form) => childSchemas(form, 'type').flatMap(choicesOf).includes(type.text));
  return chosen.length > 0 ? chosen : forms;
}

/** What may stand under a key or an index, once for each form that has it. */
export function childSchemas(schema: Schema, key: string | number, node?: Node): Schema[] {
  return formsOf(schema, node).flatMap((form) => {
    const definition = definitionOf(form);
    if (typeof key === 'number') return definition.type === 'array' ? definition.element : [];
    if (definition.type === 'map') return definition.valueType;
    return definition.type === 'object' && Object.hasOwn(definition.shape, key) ? definition.shape[key] : [];
  });
}

export function schemasAt(schema: Schema, root: Node | undefined, path: Path): Schema[] {
  return path.reduce<Schema[]>(
    (schemas, key, depth) => schemas.flatMap((each) => childSchemas(each, key, nodeAt(root, path.slice(0, depth)))),
    [schema],
  );
}

export function keysOf(schema: Schema, node?: Node): string[] {
  const keys = formsOf(schema, node)
    .map(definitionOf)
    .flatMap((definition) => (definition.type === 'object' ? Object.keys(definition.shape) : []));
  return [...new Set(keys)];
}

export function takes(schema: Schema, type: ReturnType<typeof definitionOf>['type']): boolean {
  return formsOf(schema).some((form) => definitionOf(form).type === type);
}

/** What its text names, if anything. */
export function namesOf(schema: Schema): About['names'] {
  return formsOf(schema)
    .map((form) => aboutOf(form).names)
    .find(Boolean);
}

/** The fixed values that it accepts, as text. */
export function choicesOf(schema: Schema): string[] {
  return formsOf(schema)
    .map(definitionOf)
    .flatMap((definition) => {
      if (definition.type === 'enum') return Object.keys(definition.entries);
      if (definition.type === 'literal') return definition.values.map(String);
      return definition.type === 'boolean' ? ['true', 'false'] : [];
    });
}

/** What a value must be, to follow "must be". */
export function expectedOf(schemas: Schema[]): string {
  const phrases = schemas.flatMap((schema) => {
    const { expected } = aboutOf(schema);
    return expected ?? formsOf(schema).flatMap(describeForm);
  });
  const distinct = [...new Set(phrases)];
  return distinct.length > 1 ? `${distinct.slice(0, -1).join(', ')} or ${distinct[distinct.length - 1]}` : distinct[0];
}

function describeForm(form: Schema): string | string[] {
  const { expected } = aboutOf(form);
  const { type } = definitionOf(form);
  if (expected) return expected;
  if (type === 'object') return `a mapping with keys such as "${keysOf(form)[0]}"`;
  if (type === 'map') return 'a mapping from column names to their settings';
  if (type === 'number') return 'a number';
  return type === 'string' ? 'text' : choicesOf(form);
}
