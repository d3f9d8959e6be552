// Drafts a model config for a table.
import { openStudy } from '../analysis/analyse';
import { FIRST_RIDGE } from '../analysis/ill-posed';
import type { Compute } from '../parallel/compute';
import { FAMILIES, hasManyOutputs, hasOnePredictor } from '../protocol/family';
import { guessedGaming } from '../protocol/gaming';
import { type Sources, withText } from '../spec/reading';
import { TERM_LIMIT } from '../spec/spec';
import { hasManyValues } from '../spec/statistics';
import { ENCODING_CURE } from '../table/bytes';
import { fileName } from '../table/fault';
import type { Table, TableColumn, TableFault } from '../table/table';
import { readUnknownTable, type TableSettings } from './first-reading';
import { yamlLines } from './gaming-edits';
import { coded } from './levels';
import { type Literal, writeValue } from './literal';
import { spellingFinder } from './outline';
import { readConfig } from './read';
import { quoted, suggestion } from './refusal';
import { byTargetOdds, exposureAmong, familyFor, filledCount, flawOf, isMissing, objectionTo } from './survey';

export interface Fault {
  fault: string;
  /** The table is text in another encoding, which the caller may name. */
  needsEncoding?: boolean;
}

/** What the user has said about the table. Without a target, one is guessed. */
export interface DraftOptions {
  target?: string;
  encoding?: string;
}

/** The text of a config, and where it belongs: beside the table. */
interface Draft {
  uri: string;
  text: string;
  target: string;
}

/** No config exists yet that could hold the encoding, so that cure is left to the caller. */
function faultOf({ message }: TableFault): Fault {
  if (!message.endsWith(ENCODING_CURE)) return { fault: message };
  return { fault: message.replace(ENCODING_CURE, '').trim(), needsEncoding: true };
}

/** The names of a table's columns, the likeliest target first. */
export async function targetCandidates(
  tableUri: string,
  encoding: string | undefined,
  sources: Sources,
): Promise<{ names: string[] } | Fault> {
  const reading = await readUnknownTable(tableUri, { encoding }, sources);
  if ('fault' in reading) return faultOf(reading.fault);
  return { names: byTargetOdds(reading.table.columns, reading.table.rowCount).map(({ name }) => name) };
}

export async function draftConfig(
  tableUri: string,
  options: DraftOptions,
  { sources, compute }: { sources: Sources; compute: Compute },
): Promise<Draft | Fault> {
  const reading = await readUnknownTable(tableUri, options, sources);
  if ('fault' in reading) return faultOf(reading.fault);
  const [{ table, settings }, targetName] = [reading, options.target];
  const file = fileName(tableUri);
  const names = table.columns.map(({ name }) => name);
  const wanted = targetName ?? byTargetOdds(table.columns, table.rowCount).at(0)?.name ?? '';
  const spelt = spellingFinder(names)(wanted);
  const target = table.columns.find(({ name }) => name === spelt);
  if (!target) return { fault: `${file} has no column ${quoted(wanted)}. ${suggestion(wanted, names, 'columns')}` };
  const flaw = flawOf(target);
  if (flaw) return { fault: `Choose another target: ${quoted(target.name)} ${flaw}` };

  const atRisk = exposureAmong(table.columns.filter((column) => column !== target));
  const { family, reason, keys = [] } = familyFor(target, atRisk !== undefined);
  const exposure = FAMILIES[family].links[0].link !== 'identity' && hasOnePredictor(family) ? atRisk : undefined;
  const classes = hasManyOutputs(family) ? coded(target).levels.length : 1;
  const { features, leftOut, terms, rows } = chooseFeatures(
    { ...table, columns: table.columns.filter((column) => column !== exposure) },
    target,
    Math.floor(TERM_LIMIT / classes),
  );
  if (features.length === 0) {
    const unnamed = table.header.includes('') ? ['A column without a name cannot be used, so give it one.'] : [];
    const none = `${file} has no column to predict ${quoted(target.name)} from.`;
    return { fault: [none, ...unnamed, ...leftOut.slice(0, 3)].join(' ') };
  }
  const canBeAttacked = features.some((column) => column.kind === 'numeric' && hasManyValues(column.values));
  if (!canBeAttacked && hasManyOutputs(family)) {
    const none = `${file} has no numeric feature to attack, and gaming does not cover the ${classes} classes of ${quoted(target.name)}.`;
    return { fault: [none, 'Choose a target that is a number, or has two values.', ...leftOut.slice(0, 3)].join(' ') };
  }
  const linesWith = (ridge: string[]) => [
    'robustlint: 1',
    'data:',
    `  path: ${yaml(file)}`,
    ...(table.sheet === undefined ? [] : [`  sheet: ${yaml(table.sheet)}`]),
    ...settingLines(settings),
    `  target: ${yaml(target.name)}${targetName === undefined ? ' # A guess: change it if it is wrong.' : ''}`,
    ...(exposure ? [`  exposure: ${yaml(exposure.name)}`] : []),
    'model:',
    `  family: ${family} # The target ${reason}.`,
    ...[...keys, ...ridge].map((line) => `  ${line}`),
    ...(leftOut.length > 0 ? ['# Left out:', ...leftOut.map((sentence) => `#   ${sentence}`)] : []),
    'features:',
    ...features.map(({ name }) => `  - ${yaml(name)}`),
  ];
  const stem = file.replace(/\.gz$/i, '').replace(/(?<=.)\.[^.]*$/, '');
  const uri = sources.resolve(tableUri, `${stem}.model.yaml`);
  const draftWith = async (...ridge: string[]) => {
    const draft = { uri, text: `${linesWith(ridge).join('\n')}\n`, target: target.name };
    return canBeAttacked ? draft : { ...draft, text: draft.text + (await gamingSection(draft, sources)) };
  };
  if (terms >= rows) return draftWith('ridge: 0.1 # There are too few rows for a fit without one.');
  const unpenalised = await draftWith();
  const cause = await whyRidge(unpenalised, sources, compute);
  return cause ? draftWith(`ridge: ${FIRST_RIDGE} # ${cause}`) : unpenalised;
}

function yaml(value: Literal): string {
  return writeValue(value, 'yaml');
}

function settingLines({ encoding, header, thousands, units }: TableSettings): string[] {
  return [
    ...(encoding === undefined ? [] : [`  encoding: ${yaml(encoding)}`]),
    ...(header === false ? ['  header: false # The first row holds data, so the columns are called 1, 2, …'] : []),
    ...(thousands ? [`  thousands: ${yaml(thousands)} # A guess: 1${thousands}234 is read as 1234.`] : []),
    ...(units ? [`  units: ${yaml(units)} # Passed over, and the numbers stay as they are written.`] : []),
  ];
}

function readDraft({ uri, text }: Draft, sources: Sources) {
  return readConfig(uri, withText(sources, uri, text), { named: true });
}

/** Without a number to move, a false claim is all that can be measured. */
async function gamingSection(draft: Draft, sources: Sources): Promise<string> {
  const { models } = await readDraft(draft, sources);
  if (models.length === 0) return '';
  const { family, inputs, train } = models[0].spec;
  const { name, levels } = inputs[0];
  // Only a level that has training rows can be claimed.
  const to = [...new Set(train.inputs[0])].sort((a, b) => a - b).map((value) => levels?.[value] ?? value);
  const lines = yamlLines({ draft: guessedGaming(family, [{ name, to }]), isGuess: true });
  return `# No feature is a number that an attack could move, so only gaming is measured.\n${lines.join('\n')}\n`;
}

/** Fits the draft. If it has no answer without a ridge, says why. */
async function whyRidge(draft: Draft, sources: Sources, compute: Compute) {
  const { models, problems } = await readDraft(draft, sources);
  const opened = models.length > 0 ? await openStudy(models[0].spec, [], compute) : undefined;
  const cause =
    opened && 'illPosed' in opened && opened.illPosed.needsRidge
      ? opened.illPosed
      : problems.find(({ rule, mend }) => rule === 'ill-posed' && mend);
  return cause && `Without one: ${cause.message.replace(/\s/g, ' ').replace(/, so [^]*/, '.')}`;
}

/** Takes the fullest columns first, while half of the rows stay complete and the terms stay within the limit. */
function chooseFeatures({ columns, rowCount }: Table, target: TableColumn, mostTerms: number) {
  const objections = new Map<TableColumn, string>();
  let complete = Uint32Array.from({ length: rowCount }, (_, row) => row).filter((row) => !isMissing(target, row));
  const least = complete.length / 2;
  let terms = 1;
  const others = columns.filter((column) => column !== target);
  const fullestFirst = others
    .map((column) => ({ column, filled: filledCount(column) }))
    .sort((a, b) => b.filled - a.filled);
  for (const { column, filled } of fullestFirst) {
    const left = filled < rowCount ? complete.filter((row) => !isMissing(column, row)) : complete;
    const width = column.kind === 'text' ? column.levels.length - 1 : 1;
    const objection =
      objectionTo(column, rowCount) ??
      (left.length < least ? 'would leave under half of the rows complete.' : undefined) ??
      (terms + width > mostTerms ? 'would take the model past the limit of terms.' : undefined);
    if (objection) objections.set(column, objection);
    else [complete, terms] = [left, terms + width];
  }
  return {
    features: others.filter((column) => !objections.has(column)),
    leftOut: others.flatMap((column) => {
      const objection = objections.get(column);
      return objection ? `${quoted(column.name)} ${objection}` : [];
    }),
    terms,
    rows: complete.length,
  };
}
