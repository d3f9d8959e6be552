import { emptyReading, type Reading, type Sources } from '../spec/reading';
import { fileName } from '../table/fault';
import { withColumnSettings } from './column-settings';
import { parseDocument } from './document';
import { gamingSectionOf } from './gaming';
import { readModel } from './model';
import { formatOf, isDataConfig } from './names';
import { outlineOf, spellingFinder } from './outline';
import { valueAt } from './places';
import { readProjectSettings, rulesOf } from './project';
import { ConfigFiles } from './references';
import { configProblem, problemsOf, quoted, refuse, refuseAny } from './refusal';
import { type DataKeys, dataSchema, type ModelKeys, modelSchema } from './schema';
import { readTables, settingsFinder } from './tables';
import { nodeAt, SIZE_LIMIT } from './tree';
import { completeRows } from './complete-rows';
import { type Checked, validate } from './validate';

/** Tells a config of ours in text that cannot be parsed. */
const MARK = /^[ \t{]*["']?robustlint["']?\s*[:=]/m;

/** Reads a model config, or checks a data config. With `named`, a file that is not ours is an error. */
export async function readConfig(uri: string, sources: Sources, { named = false } = {}): Promise<Reading> {
  const reading = emptyReading();
  const refused = (message: string): Reading => ({
    ...reading,
    recognised: true,
    problems: [configProblem(message, { uri, start: 0, end: 0 })],
  });

  const result = await sources.text(uri, SIZE_LIMIT);
  if ('fault' in result) {
    return named || (!result.absent && (await mayBeOurs(uri, result.fault, sources))) ? refused(result.fault) : reading;
  }
  const document = result.text.includes('robustlint') ? await parseDocument(uri, result.text) : undefined;
  if (!document || !(nodeAt(document.root, ['robustlint']) ?? (document.faults.length > 0 && MARK.test(result.text)))) {
    const key = { yaml: 'robustlint: 1', json: '"robustlint": 1', toml: 'robustlint = 1' }[formatOf(uri) ?? 'yaml'];
    return named
      ? refused(`${fileName(uri)} is not a robustlint config. To make it one, start it with ${key}`)
      : reading;
  }
  const project = await readProjectSettings(uri, sources);
  if (project.excluded && !named) return reading;

  const files = new ConfigFiles(sources);
  reading.rules = project.rules;
  try {
    refuseAny(project.problems);
    const root = await files.resolve(files.add(document));
    if (isDataConfig(uri)) {
      const data = validate(dataSchema, root);
      const settings = settingsFinder(data.keys, project.columns, []);
      const { train, test } = await readTables({ data, columns: [], settings }, sources);
      for (const table of test ? [train, test] : [train]) completeRows(table, data.keys);
    } else {
      const model = validate(modelSchema, root);
      reading.rules = rulesOf(model, project.rules);
      const gaming = gamingSectionOf(model);
      reading.models.push(await readModel(outlineOf(model, await dataOf(model, files)), project, sources));
      Object.assign(reading, withColumnSettings(reading, project, spellingFinder, gaming));
    }
  } catch (error) {
    reading.problems = problemsOf(error);
  }
  return { ...reading, recognised: true, problems: files.discreet(reading.problems), ignores: files.ignores() };
}

/** For a file that could not be read: other tools keep large JSON under our names, and a scan must pass over it. */
async function mayBeOurs(uri: string, fault: string, sources: Sources): Promise<boolean> {
  const result = await sources.text(uri, 8 * SIZE_LIMIT);
  if ('text' in result) return /\brobustlint["']?\s*[:=]/.test(result.text);
  // The same fault under another limit is not one of size.
  return result.fault === fault || formatOf(uri) !== 'json';
}

async function dataOf({ keys, node }: Checked<ModelKeys>, files: ConfigFiles): Promise<Checked<DataKeys>> {
  const { data } = keys;
  if (typeof data !== 'string') return { keys: data, node: nodeAt(node, ['data']) ?? node };
  const where = valueAt(node, ['data']);
  if (!formatOf(data)) {
    const cure = 'For a table, give "data" the keys "path" and "target".';
    refuse('config', `${quoted(data)} is not a data config, which is YAML, JSON or TOML. ${cure}`, where);
  }
  return validate(dataSchema, await files.resolve(await files.open(data, where)));
}
