import { type core, toJSONSchema } from 'zod/mini';
import { ABOUT, dataSchema, modelSchema } from './schema';
import { definitionOf, type Schema } from './shape';

type JsonSchema = core.JSONSchema.BaseSchema;

const REFERENCE: JsonSchema = {
  type: 'object',
  properties: {
    $ref: { type: 'string', description: 'Takes this value from a file, as in "params.yaml#/train/degree".' },
  },
  required: ['$ref'],
  additionalProperties: false,
};

const TO_REFERENCE: JsonSchema = { $ref: '#/definitions/reference' };

export function modelJsonSchema(): JsonSchema {
  return published('robustlint model config', modelSchema);
}

export function dataJsonSchema(): JsonSchema {
  return published('robustlint data config', dataSchema);
}

function published(title: string, schema: Schema): JsonSchema {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title,
    // VS Code's own keyword. Without it, an ignore comment is marked as an error.
    allowComments: true,
    // Other tools use the same file names, and their files must pass.
    if: { type: 'object', properties: { robustlint: true }, required: ['robustlint'] },
    then: convert(schema),
    definitions: { reference: REFERENCE },
  };
}

function convert(schema: Schema): JsonSchema {
  const converted = toJSONSchema(schema, {
    target: 'draft-7',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      const definition = definitionOf(zodSchema);
      if (definition.type === 'map') {
        Object.assign(jsonSchema, { type: 'object', additionalProperties: convert(definition.valueType) });
      }
      const description = ABOUT.get(zodSchema)?.description;
      if (description) jsonSchema.description = description;
    },
  });
  delete converted.$schema;
  return widenParts(converted);
}

/** Lets each value inside be what the reader also takes: a `$ref`, a null section or name, and a number for a name. */
function widenParts(schema: JsonSchema): JsonSchema {
  const { properties, items, additionalProperties, anyOf, oneOf, required = [], ...rest } = schema;
  if (schema.type === 'string' && schema.minLength === 1) {
    return {
      anyOf: [{ type: 'string', minLength: 1 }, { type: 'number' }, { type: 'boolean' }],
      description: schema.description,
    };
  }
  const forms = anyOf ?? oneOf;
  if (forms) return { ...rest, anyOf: forms.map(widenParts) };
  if (typeof items === 'object' && !Array.isArray(items)) return { ...rest, items: widen(items, false) };
  // The values of a map were widened when they were converted.
  if (typeof additionalProperties === 'object') {
    return { ...rest, additionalProperties: { anyOf: [additionalProperties, TO_REFERENCE] } };
  }
  if (!properties) return schema;
  const widened = Object.entries(properties).map(
    ([key, value]) => [key, typeof value === 'object' ? widen(value, !required.includes(key)) : value] as const,
  );
  return { ...schema, properties: Object.fromEntries(widened) };
}

function widen({ description, ...schema }: JsonSchema, optional: boolean): JsonSchema {
  const nullable = optional && !schema.enum && ['object', 'array', 'string'].includes(String(schema.type));
  return { description, anyOf: [widenParts(schema), TO_REFERENCE, ...(nullable ? [{ type: 'null' } as const] : [])] };
}
