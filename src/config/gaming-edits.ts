// Writes a `gaming` section, or adds columns to one.
import type { GamingDraft } from '../protocol/gaming';
import type { Sources } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import { loadDocument } from './document';
import { mergeInto } from './document-edits';
import { newlineOf } from './lines';
import { type Literal, writePair } from './literal';
import { isModelConfig, isProjectFile } from './names';
import { readProjectSettings } from './project';
import { ConfigFiles } from './references';
import { type Document, type Node, nodeAt, SIZE_LIMIT } from './tree';

export type Written = { edits: TextEdit[] } | { create: { uri: string; text: string } };

/** With `isGuess`, comments say what is left to decide. */
interface Wanted {
  draft: GamingDraft;
  isGuess: boolean;
}

const TO_DECIDE = {
  wants: 'Decide: do people want a higher prediction, or a lower one?',
  threshold: 'Decide: at which prediction does a no turn into a yes? For a price, remove this.',
  columns: 'Decide: how far could each column be misreported? Add any other that nobody verifies.',
};

const PROJECT_TABLE = 'tool.robustlint.gaming';

/**
 * The edits that give the models of this file the draft's columns: in the section that applies to them if `extend`,
 * else in a new one. Undefined where that cannot be done safely.
 */
export async function writeGaming(
  uri: string,
  wanted: Wanted,
  extend: boolean,
  sources: Sources,
): Promise<Written | undefined> {
  const project = await readProjectSettings(uri, sources);
  const document = isModelConfig(uri) ? await loadDocument(uri, sources) : undefined;
  const files = new ConfigFiles(sources);
  const root = document && !('fault' in document) ? await files.resolve(files.add(document)) : undefined;
  const asWritten = (edits: TextEdit[] | undefined) => edits && { edits };
  if (extend) {
    const section = [nodeAt(root, ['gaming']), project.gaming?.node].find((node) => node?.kind === 'mapping');
    return asWritten(section && mergeInto(section, { columns: columnsOf(wanted.draft) }));
  }
  if (root) return asWritten(addSection(root, 'gaming', wanted));
  // A project has one section, and this one is for other tables.
  if (project.gaming) return undefined;
  if (project.section) return asWritten(addSection(project.section, PROJECT_TABLE, wanted));

  const lines = tomlLines(PROJECT_TABLE, wanted);
  const home = await nearestProject(uri, sources);
  if ('text' in home) return { edits: [append(home, lines)] };
  return { create: { uri: home.uri, text: `${lines.join('\n')}\n` } };
}

/** The nearest pyproject.toml within the workspace folder, or else the place for one at its top. */
async function nearestProject(uri: string, sources: Sources): Promise<{ uri: string; text: string } | { uri: string }> {
  const root = sources.root(uri);
  let candidate = sources.resolve(uri, 'pyproject.toml');
  for (;;) {
    const result = await sources.text(candidate, SIZE_LIMIT);
    if ('text' in result) return { uri: candidate, text: result.text };
    const above = sources.resolve(candidate, '../pyproject.toml');
    if (above === candidate || !above.startsWith(root)) return { uri: candidate };
    candidate = above;
  }
}

/** At the end of the file with its comments where the format allows, and else as plain keys. */
function addSection(owner: Node, table: string, wanted: Wanted): TextEdit[] | undefined {
  const { document } = owner;
  const isOpen = owner.kind === 'mapping' && !owner.flow && !nodeAt(owner, ['gaming']);
  const isAtHome = (table === PROJECT_TABLE) === isProjectFile(document.uri);
  if (isOpen && isAtHome && document.format === 'toml') return [append(document, tomlLines(table, wanted))];
  if (isOpen && isAtHome && document.format === 'yaml' && !/^\.\.\./m.test(document.text))
    return [append(document, yamlLines(wanted))];
  const { wants, threshold } = wanted.draft;
  const gaming = { wants, ...(threshold !== undefined && { threshold }), columns: columnsOf(wanted.draft) };
  return mergeInto(owner, { gaming });
}

function append({ uri, text }: Pick<Document, 'uri' | 'text'>, lines: string[]): TextEdit {
  const newline = newlineOf(text);
  const gap = text.trim() === '' ? '' : newline.repeat(/[\r\n]$/.test(text) ? 1 : 2);
  return { location: { uri, start: text.length, end: text.length }, text: gap + lines.join(newline) + newline };
}

function columnsOf({ columns }: GamingDraft): Record<string, Literal> {
  return Object.fromEntries(columns.map(({ name, ...claim }) => [name, claim]));
}

function sectionLines({ draft, isGuess }: Wanted, format: 'yaml' | 'toml'): { aim: string[]; columns: string[] } {
  const comment = (key: keyof typeof TO_DECIDE) => (isGuess ? [`# ${TO_DECIDE[key]}`] : []);
  const aim = (['wants', 'threshold'] as const).flatMap((key) => {
    const value = draft[key];
    return value === undefined ? [] : [...comment(key), writePair(key, value, format)];
  });
  const columns = Object.entries(columnsOf(draft)).map(([name, claim]) => writePair(name, claim, format));
  return { aim, columns: [...comment('columns'), ...columns] };
}

export function yamlLines(wanted: Wanted): string[] {
  const { aim, columns } = sectionLines(wanted, 'yaml');
  const indented = (line: string) => `  ${line}`;
  return ['gaming:', ...[...aim, 'columns:', ...columns.map(indented)].map(indented)];
}

function tomlLines(table: string, wanted: Wanted): string[] {
  const { aim, columns } = sectionLines(wanted, 'toml');
  return [`[${table}]`, ...aim, '', `[${table}.columns]`, ...columns];
}
