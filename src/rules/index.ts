import type { RuleName } from '../protocol/rule';
import { aliasedTerm } from './aliased-term';
import { basisSensitivity } from './basis-sensitivity';
import { config } from './config';
import { data } from './data';
import { dominantRows } from './dominant-rows';
import { droppedRows } from './dropped-rows';
import { featureCount } from './feature-count';
import { featureSensitivity } from './feature-sensitivity';
import { fewLandmarks } from './few-landmarks';
import { gameable } from './gameable';
import { illConditioned } from './ill-conditioned';
import { illPosed } from './ill-posed';
import { missingBasis } from './missing-basis';
import { missingRidge } from './missing-ridge';
import { movedTable } from './moved-table';
import { notAnalysed } from './not-analysed';
import type { Rule } from './rule';
import { sensitivityBudget } from './sensitivity-budget';
import { smoothingSensitivity } from './smoothing-sensitivity';
import { unattacked } from './unattacked';
import { unusedIgnore } from './unused-ignore';

export const RULES: Record<RuleName, Rule> = {
  'feature-sensitivity': featureSensitivity,
  'basis-sensitivity': basisSensitivity,
  'feature-count': featureCount,
  'smoothing-sensitivity': smoothingSensitivity,
  'missing-ridge': missingRidge,
  gameable,
  unattacked,
  'missing-basis': missingBasis,
  'ill-conditioned': illConditioned,
  'dominant-rows': dominantRows,
  'few-landmarks': fewLandmarks,
  'sensitivity-budget': sensitivityBudget,
  'aliased-term': aliasedTerm,
  'dropped-rows': droppedRows,
  'moved-table': movedTable,
  'ill-posed': illPosed,
  'not-analysed': notAnalysed,
  'unused-ignore': unusedIgnore,
  config,
  data,
};

/** A rule's section of docs/rules.md, in Markdown. */
export function explain(name: RuleName): string {
  const { summary, severity, explanation, remedy, example } = RULES[name];
  const language = example.file.endsWith('.py') ? 'python' : 'yaml';
  const parts = [
    `## ${name}`,
    `${summary} ${severity === 'off' ? 'Off by default.' : `Highest severity: ${severity}.`}`,
    explanation,
    `**What to do.** ${remedy}`,
    `For example, as \`${example.file}\`:`,
    `\`\`\`${language}\n${example.text}\`\`\``,
  ];
  return `${parts.join('\n\n')}\n`;
}
