import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Writes the JSON Schemas of the config files from the very schema that validates them. */
export async function writeSchemas(nodeOptions, outdir) {
  const entryPoints = ['src/config/json-schema.ts'];
  const { outputFiles } = await build({ ...nodeOptions, entryPoints, bundle: true, format: 'esm', write: false });
  const source = Buffer.from(outputFiles[0].contents).toString('base64');
  const { modelJsonSchema, dataJsonSchema } = await import(`data:text/javascript;base64,${source}`);

  mkdirSync(join(outdir, 'schemas'), { recursive: true });
  for (const [name, schema] of Object.entries({ model: modelJsonSchema(), data: dataJsonSchema() })) {
    writeFileSync(join(outdir, 'schemas', `${name}.schema.json`), `${JSON.stringify(schema, undefined, 2)}\n`);
  }
}
