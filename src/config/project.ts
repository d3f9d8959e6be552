import { unescape } from 'node:querystring';
import { RULE_NAMES, type RuleSettings } from '../protocol/rule';
import type { Problem, Sources } from '../spec/reading';
import type { Attack } from '../spec/spec';
import type { Location } from '../text/location';
import { parseDocument } from './document';
import { type GamingSection, gamingSectionOf } from './gaming';
import { keyAt, settingAt } from './places';
import { ConfigFiles } from './references';
import { problemsOf, refuse } from './refusal';
import { type ColumnSettings, type ProjectKeys, projectSchema } from './schema';
import { type Node, nodeAt, SIZE_LIMIT } from './tree';
import { type Checked, validate } from './validate';

/** What `[tool.robustlint]` says about one file. */
export interface ProjectSettings {
  /** Only the keys that are set. */
  attack: Partial<Attack>;
  attackLocation?: Location;
  gaming?: GamingSection;
  rules: RuleSettings;
  columns: Map<string, ColumnSettings>;
  excluded: boolean;
  /** The section itself, for edits. */
  section?: Node;
  problems: Problem[];
}

/** From the nearest pyproject.toml above the file that has the section. */
export async function readProjectSettings(uri: string, sources: Sources): Promise<ProjectSettings> {
  const none = { attack: {}, rules: {}, columns: new Map<string, ColumnSettings>(), excluded: false, problems: [] };
  const files = new ConfigFiles(sources);
  try {
    const project = await findProject(uri, files);
    if (!project) return none;
    const { keys, node } = project.section;
    return {
      attack: attackOf(keys.attack),
      attackLocation: settingAt(node, ['attack']),
      gaming: gamingSectionOf(project.section),
      rules: rulesOf(project.section, {}),
      columns: keys.columns ?? none.columns,
      excluded: await matchesAny(keys.exclude ?? [], unescape(uri.slice(project.folder.length))),
      section: node,
      problems: [],
    };
  } catch (error) {
    return { ...none, problems: files.discreet(problemsOf(error)) };
  }
}

async function findProject(uri: string, files: ConfigFiles) {
  const { sources } = files;
  let [previous, candidate] = ['', sources.resolve(uri, 'pyproject.toml')];
  while (candidate !== previous) {
    const result = await sources.text(candidate, SIZE_LIMIT);
    // Above the root, a fault may only mean that an untrusted workspace is not allowed to look.
    if ('fault' in result && !result.absent && candidate.startsWith(sources.root(uri))) {
      refuse('config', result.fault, { uri: candidate, start: 0, end: 0 });
    }
    if ('text' in result && result.text.includes('robustlint')) {
      const document = await parseDocument(candidate, result.text);
      const section = nodeAt(document.root, ['tool', 'robustlint']);
      if (section ?? (document.faults.length > 0 && result.text.includes('tool.robustlint'))) {
        const root = files.add(document);
        const folder = candidate.slice(0, candidate.lastIndexOf('/') + 1);
        return { folder, section: validate(projectSchema, await files.resolve(section ?? root)) };
      }
    }
    [previous, candidate] = [candidate, sources.resolve(candidate, '../pyproject.toml')];
  }
  return undefined;
}

/** As in .gitignore: a glob without a slash matches at any depth, and a folder stands for all that it holds. */
async function matchesAny(globs: string[], path: string): Promise<boolean> {
  if (globs.length === 0) return false;
  const { default: picomatch } = await import('picomatch');
  const patterns = globs.flatMap((written) => {
    const glob = written.replaceAll('\\', '/').replace(/\/+$/, '');
    const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return [anchored, `${anchored}/**`];
  });
  return picomatch(patterns, { dot: true, nonegate: true })(path);
}

export function attackOf(keys: ProjectKeys['attack'] = {}): Partial<Attack> {
  const { norm, wasserstein, ...others } = keys;
  const attack: Partial<Attack> = others;
  if (norm !== undefined) attack.norm = norm === 'inf' ? Infinity : norm;
  if (wasserstein !== undefined) attack.wasserstein = wasserstein === 'inf' ? Infinity : wasserstein;
  return attack;
}

/** The rule settings of a file, laid key by key over `defaults`. */
export function rulesOf({ keys, node }: Checked<Pick<ProjectKeys, 'rules'>>, defaults: RuleSettings): RuleSettings {
  const rules = { ...defaults };
  for (const name of RULE_NAMES) {
    const setting = keys.rules?.[name];
    if (setting)
      rules[name] = { ...defaults[name], ...(typeof setting === 'string' ? { severity: setting } : setting) };
  }
  const budget = rules['sensitivity-budget'];
  if (budget && budget.severity !== 'off') {
    if (budget.max === undefined) {
      const message = '"sensitivity-budget" needs a "max", as in { severity: error, max: 0.05 }.';
      refuse('config', message, keyAt(node, ['rules', 'sensitivity-budget']));
    }
    // Whoever sets a budget means it to be kept, although the rule is off by default.
    rules['sensitivity-budget'] = { severity: 'error', ...budget };
  }
  return rules;
}
