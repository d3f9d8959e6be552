import { RULE_NAMES, type RuleName } from '../protocol/rule';
import { explain, RULES } from '../rules';
import { print } from './output';
import { type Look, lookOfOutput } from './style';
import { wrap } from './width';

function ruleTable({ paint, columns = Infinity }: Look): string {
  const nameWidth = Math.max(...RULE_NAMES.map((name) => name.length)) + 2;
  const indent = nameWidth + 'information'.length + 2;
  const rows = RULE_NAMES.map((name) => {
    const { severity, summary } = RULES[name];
    const lines = wrap(summary, columns - indent).join(`\n${' '.repeat(indent)}`);
    return paint('bold', name.padEnd(nameWidth)) + severity.padEnd(indent - nameWidth) + lines;
  });
  return `${rows.join('\n')}\n\n"robustlint explain RULE" says more about one.\n`;
}

/** Markdown reads well as it is, once its paragraphs fit the terminal. Code stays untouched. */
function fitted(markdown: string, { paint, columns }: Look): string {
  const fit = (paragraph: string): string => {
    if (paragraph.startsWith('#')) return paint('bold', paragraph);
    const items = paragraph.split(/\n(?=[-|])/);
    return items.flatMap((item) => wrap(item.replace(/\n */g, ' '), columns)).join('\n');
  };
  const parts = markdown.split(/(^```[^]*?^```)/m);
  return parts.map((part) => (part.startsWith('```') ? part : part.replace(/.+(\n.+)*/g, fit))).join('');
}

export async function explainRule(name: RuleName | undefined): Promise<void> {
  const look = lookOfOutput();
  await print(name ? fitted(explain(name), look) : ruleTable(look));
}
