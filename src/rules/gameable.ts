import { fileName } from '../protocol/file-name';
import { formatCount, formatFigure, formatPercent, listed } from '../protocol/format';
import { type Gamed, type GamingFigures, gamingHeadline, worthVerifying } from '../protocol/gaming';
import { type Gaming, isBlind, isFollowed } from '../spec/gaming';
import type { ModelSpec } from '../spec/spec';
import type { Remark, Rule } from './rule';
import { quoted } from './wording';

const DEFAULT_MAX = 0.1;
/** More would crowd a hover. The Gaming view has them all. */
const COLUMNS_SHOWN = 6;

export const gameable: Rule = {
  name: 'gameable',
  summary: 'People could get a yes, or a better price, by misreporting.',
  severity: 'warning',
  explanation: `The attack of the other rules makes a model wrong in either direction. People push it one way. A \`gaming\` section
says which way, and what each column may be claimed to be; every row then makes the claim that suits it best, across
bin edges and caps. docs/gaming.md has the keys.

With a \`threshold\`, the rule counts the refused rows that would be accepted. Without one, it gives the move of the mean
prediction, which for a price is the premium lost. It is a warning where that share passes \`max\` (${DEFAULT_MAX} unless set), and
else an information. It runs only where there is a section.`,
  remedy: `Verify the column that the message names, and then take it off the list. Or rely less on what people report
about themselves, or raise \`max\` if the loss is acceptable.`,
  example: {
    file: 'loans.model.yaml',
    text: `robustlint: 1
data: { path: data/credit.csv, target: status, positive: bad }
model: { family: logistic }
features: [seniority, income, amount, job]
gaming:
  wants: lower
  threshold: 0.3
  columns:
    income: { up: 20% }
    job: { to: [fixed] }
`,
  },
  needs: { gaming: true },
  check({ spec, analysis: { gaming: figures } }, { max = DEFAULT_MAX }) {
    const { gaming, places } = spec;
    if (!gaming) return [];
    // A project's section serves many models, so the finding goes to the model that it is about.
    const isOwn = places.gaming !== undefined;
    const common = {
      topic: 'gaming',
      location: places.gaming ?? places.model,
      related: isOwn ? [] : [{ location: gaming.location, message: 'What may be misreported' }],
    };
    const message = headlineOf(spec, gaming, figures);
    if (message === undefined) return [];
    if (!figures) return [{ ...common, severity: 'information', message }];
    // The column without a figure may be the one that matters.
    const best = unfollowedText(gaming) ? undefined : worthVerifying(figures);
    const remark: Remark = {
      ...common,
      severity: figures.share > max ? 'warning' : 'information',
      message,
      advice: best && `Verifying ${quoted(best.name)} would stop ${figures.columns.length > 1 ? 'the most' : 'that'}.`,
      details: [...columnDetails(figures), ...gamingNotes(spec, gaming, figures)],
    };
    return [remark];
  },
};

/** Undefined where the figures could be had, but were not asked for. */
export function headlineOf({ target }: ModelSpec, gaming: Gaming, figures?: GamingFigures): string | undefined {
  if (!figures) return isBlind(gaming) ? unfollowedText(gaming) : undefined;
  if (!gaming.columns.some(isFollowed))
    return 'The model uses none of the columns that "gaming" lists, so misreporting them wins nothing.';
  const headline = gamingHeadline(gaming, figures, { target: target.name, positive: target.classes?.[1] });
  return [headline, unfollowedText(gaming)].filter(Boolean).join(' ');
}

function unfollowedText({ columns }: Gaming): string | undefined {
  const names = columns.filter(({ isUnfollowed }) => isUnfollowed).map(({ name }) => quoted(name));
  const [verb, them] = names.length > 1 ? ['reach', 'them'] : ['reaches', 'it'];
  if (names.length === 0) return undefined;
  return `${listed(names)} ${verb} the model by a way that cannot be followed, so there is no figure for ${them}.`;
}

function columnDetails({ columns }: GamingFigures): string[] {
  const figure = ({ mean, flipped }: Gamed) => (flipped === undefined ? formatFigure(mean, 4) : formatCount(flipped));
  return (columns.length > 1 ? columns.slice(0, COLUMNS_SHOWN) : []).map(({ name, alone, checked }) =>
    alone.flipped === undefined
      ? `${quoted(name)} alone takes the mean to ${figure(alone)}. Once it is verified, the rest take it to ${figure(checked)}.`
      : `${quoted(name)} alone flips ${figure(alone)}. Once it is verified, the rest flip ${figure(checked)}.`,
  );
}

/** What the figures rest on, one sentence each. */
export function gamingNotes(spec: ModelSpec, { columns }: Gaming, figures: GamingFigures): string[] {
  const unused = columns
    .filter((column) => !isFollowed(column) && !column.isUnfollowed)
    .map(({ name }) => quoted(name));
  const rows = spec.test ? `the test rows of ${fileName(spec.test.table.uri)}` : 'the training rows';
  return [
    `The figures are for ${rows}, if every one makes the claim that suits it best. The share gamed is ${formatPercent(figures.share)}.`,
    !figures.exact && 'A better claim may exist than the search found, so the true figures can only be worse.',
    figures.hasGaps &&
      'The model has no prediction for some allowed claims, such as the log of 0, and they were passed over. "min" and "max" keep claims in range.',
    unused.length > 0 && `The model does not use ${listed(unused)}.`,
  ].filter((note) => note !== false);
}
