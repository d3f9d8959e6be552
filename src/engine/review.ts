import type { Silenced } from '../protocol/report';
import { isWarning, RULE_NAMES, type RuleName } from '../protocol/rule';
import { RULES } from '../rules';
import { asScriptProblem } from '../rules/not-analysed';
import type { Remark } from '../rules/rule';
import { unattackedProblems } from '../rules/unattacked';
import { isFatal, judgeIgnore } from '../rules/unused-ignore';
import type { IgnoreComment, Problem } from '../spec/reading';
import type { Examination, ExaminedModel } from './examine';
import { sourceOf } from './files';
import { Policy } from './policy';
import { isRemark, losesModel } from './read';
import { oncePerCause } from './repeats';

/** A remark with its final severity, and the rule and the model that it comes from. */
export interface Ruling extends Remark {
  rule: RuleName;
  fit?: ExaminedModel;
}

export interface Review {
  /** What is reported, by the ids of the findings. */
  reported: Map<string, Ruling>;
  /** What stands against each model, before the fits of one line are folded together. */
  standing: Ruling[];
  /** The problems that left a model without figures, also those that are silenced. */
  omitted: Problem[];
  silenced: (Ruling & Pick<Silenced, 'by'>)[];
  /** The rules that run by default, and did not. */
  rulesOff: RuleName[];
}

/** Runs the rules, and applies settings and ignore comments to what they say. */
export function review(examination: Examination): Review {
  const { uri, options, reading, snapshot, fits } = examination;
  const policy = new Policy(options, reading.rules);
  const rules = RULE_NAMES.filter((rule) => policy.runs(rule));
  const problems = sourceOf(uri) === 'python' ? examination.problems.map(asScriptProblem) : examination.problems;
  const settled = (ruling: Ruling): Ruling => {
    const severity = policy.severity(ruling.rule, ruling);
    return { ...ruling, severity, ...(severity === 'hint' && { advice: undefined, proposals: [] }) };
  };
  const silences = (comment: IgnoreComment, { rule, location }: Ruling) =>
    !isFatal(rule) &&
    comment.rules.includes(rule) &&
    comment.location.uri === location.uri &&
    comment.location.cell === location.cell &&
    comment.line === snapshot.place(location).range.start.line;
  const isHeard = (ruling: Ruling) => !reading.ignores.some((comment) => silences(comment, ruling));

  const said: Ruling[] = [
    ...problems.filter(({ rule }) => rules.includes(rule)).map(fromProblem),
    ...(rules.includes('unattacked') ? reading.models.flatMap(unattackedProblems).map(fromProblem) : []),
    ...fits
      .filter(({ outscored }) => !outscored)
      .flatMap((fit) =>
        rules.flatMap(
          (rule) =>
            RULES[rule].check?.(fit, reading.rules[rule] ?? {}).map((remark) => ({ ...remark, rule, fit })) ?? [],
        ),
      ),
  ];

  // A rule that could not see every model may yet need the comment, and so may a model that is not being checked.
  const complete = fits.length > 0 && !problems.some(losesModel);
  const unused = (rules.includes('unused-ignore') ? reading.ignores : []).flatMap((comment) => {
    const isKnown = complete && (comment.location.uri === uri || options.named !== true);
    const isIdle = (rule: RuleName) =>
      isKnown &&
      rule !== 'unused-ignore' &&
      rules.includes(rule) &&
      !said.some((ruling) => ruling.rule === rule && silences(comment, ruling));
    return judgeIgnore(comment, isIdle).map((remark): Ruling => ({ ...remark, rule: 'unused-ignore' }));
  });

  // An outdated recording is a problem at a fit that still has figures.
  const hasFigures = ({ location }: Problem) =>
    fits.some(({ spec, recording }) => recording === 'outdated' && spec.places.model === location);
  const omitted = problems.filter((problem) => !isRemark(problem) && !hasFigures(problem));
  const standing = [...said, ...unused].filter(isHeard).map(settled);
  const silenced = said.flatMap((ruling): Review['silenced'] => {
    if (!isHeard(ruling)) return [{ ...settled(ruling), by: 'comment' }];
    return isWarning(ruling) && !isWarning(settled(ruling)) ? [{ ...ruling, by: 'setting' }] : [];
  });
  const rulesOff = RULE_NAMES.filter((rule) => RULES[rule].severity !== 'off' && !rules.includes(rule));
  return { reported: identified(oncePerCause(standing, examination)), standing, omitted, silenced, rulesOff };
}

function fromProblem({ rule, severity, ...rest }: Problem): Ruling {
  const highest = RULES[rule].severity;
  // Most messages have no topic but themselves, less the figures, line numbers and folders in them.
  const topic = rest.topic ?? rest.message.replace(/\d[\d,.]*/g, 'N').replace(/\S*[\\/]/g, '');
  return { ...rest, rule, topic, severity: severity ?? (highest === 'off' ? 'warning' : highest) };
}

function identified(rulings: Ruling[]): Map<string, Ruling> {
  const byId = new Map<string, Ruling>();
  for (const ruling of rulings) {
    const name = `${ruling.rule}/${ruling.topic}`;
    let id = name;
    for (let copy = 2; byId.has(id); copy++) id = `${name}~${copy}`;
    byId.set(id, ruling);
  }
  return byId;
}
