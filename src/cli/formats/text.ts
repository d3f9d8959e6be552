import { cleanErrorOf, errorsOf } from '../../protocol/measure';
import { isAttacked, reachExample } from '../../protocol/reach';
import { type Finding, type ModelReport, RECORD_TITLE } from '../../protocol/report';
import type { Severity } from '../../protocol/rule';
import { chosenModels } from '../../protocol/subjects';
import type { Sources } from '../../spec/reading';
import type { LineIndex } from '../../text/location';
import { addressOf, asArgument, pathOf } from '../paths';
import { plain } from '../plain';
import { type Result, shownFindings } from '../result';
import type { CheckSettings } from '../settings';
import { type Look, lookOfOutput, type Style } from '../style';
import { wrap } from '../width';
import { Documents } from './documents';
import { excerptOf } from './excerpt';
import { summaryOf } from './summary';

const STYLES: Record<Severity, Style> = {
  error: ['bold', 'red'],
  warning: ['bold', 'yellow'],
  information: ['bold', 'cyan'],
  hint: ['bold', 'green'],
};

/** The room for a source line where no terminal sets it, and the least that is of use. */
const [USUAL_COLUMNS, FEWEST_COLUMNS] = [120, 30];

/** More links than this would bury the message. JSON and the editor have them all. */
const MOST_RELATED = 5;

function heading({ place, severity, rule, message }: Finding, { paint, columns }: Look): string[] {
  const start = `${paint('bold', plain(addressOf(place)))}: ${paint(STYLES[severity], `${severity}[${rule}]`)}`;
  // In a log, one line for each finding suits grep. On a terminal the sentence reads better on lines of its own.
  return columns === undefined ? [`${start} ${plain(message)}`] : [start, ...wrap(plain(message), columns)];
}

function block(finding: Finding, source: LineIndex | undefined, look: Look): string {
  const { paint, columns } = look;
  const { place, severity, related, proposals } = finding;
  const number = String(place.range.start.line);
  const margin = ' '.repeat(number.length);
  const gutter = (label: string): string => paint('blue', `${label} |`);
  const remark = (label: string, text: string): string => {
    const indent = margin.length + label.length + 5;
    const lines = wrap(plain(text), (columns ?? Infinity) - indent);
    return `${margin} ${paint('blue', '=')} ${paint('bold', `${label}:`)} ${lines.join(`\n${' '.repeat(indent)}`)}`;
  };

  const lines = heading(finding, look);
  const room = Math.max(columns ?? USUAL_COLUMNS, FEWEST_COLUMNS) - margin.length - 3;
  const excerpt = source && excerptOf(source, place.range, room);
  if (excerpt?.text) {
    const mark = ' '.repeat(excerpt.markStart) + paint(STYLES[severity], '^'.repeat(excerpt.markWidth));
    lines.push(gutter(margin), `${gutter(number)} ${excerpt.text}`, `${gutter(margin)} ${mark}`);
  }
  const links = related.length > MOST_RELATED ? related.slice(0, MOST_RELATED - 1) : related;
  lines.push(...links.map((other) => remark('see', `${addressOf(other.place)}: ${other.message}`)));
  if (links !== related) lines.push(remark('see', `${related.length - links.length} more, with --format json`));
  const record = `Run it and record what its fits see: robustlint record ${asArgument(pathOf(finding.origin ?? place.uri))}`;
  lines.push(...proposals.map((title) => remark('fix', title === RECORD_TITLE ? record : title)));
  return lines.join('\n');
}

const RECORDING_MARKS = { current: ' (as recorded)', outdated: ' (out of date)' };

function modelLines(model: ModelReport): string[] {
  // A config holds one model, so its name is enough.
  const address = model.source === 'python' ? addressOf(model.place).replace(/:\d+$/, '') : pathOf(model.uri);
  const age = model.recording ? RECORDING_MARKS[model.recording] : '';
  const errors = isAttacked(model)
    ? `${errorsOf(model.family, model)}, which may move ${reachExample(model)}.`
    : `${cleanErrorOf(model.family, model)}.`;
  return [errors, ...(model.gaming?.headline ? [model.gaming.headline] : [])].map(
    (text) => `${address}${age}: ${text}`,
  );
}

export async function asText(result: Result, settings: CheckSettings, sources: Sources): Promise<string> {
  const [look, documents] = [lookOfOutput(), new Documents(sources)];
  const blocks: string[] = [];
  for (const finding of shownFindings(result, settings.hints)) {
    blocks.push(block(finding, await documents.lines(finding.place), look));
  }

  const wrapped = (line: string): string => wrap(plain(line), look.columns).join('\n');
  const passedOver = result.passedOver.map(({ uri, message }) => `${pathOf(uri)}: ${message}`);
  if (passedOver.length > 0) blocks.push(passedOver.map(wrapped).join('\n'));
  const chosen = chosenModels(result);
  if (chosen.length > 0) blocks.push(chosen.flatMap(modelLines).map(wrapped).join('\n'));

  const [verdict, ...asides] = summaryOf(result, settings).map(wrapped);
  blocks.push([look.paint('bold', verdict), ...asides].join('\n'));
  // Each fix was printed as it was written.
  return `${result.fixes.length > 0 ? '\n' : ''}${blocks.join('\n\n')}\n`;
}
