import { resolve } from 'node:path';
import { draftConfig, type DraftOptions } from '../config/init';
import { toPath, toUri } from '../host/uri';
import { save } from './files';
import { Linter } from './linter';
import { print } from './output';
import { asArgument, pathOf } from './paths';
import { plain } from './plain';
import { Refusal } from './status';
import { kindOf, whyAbsent } from './targets';

export async function init(table: string, options: DraftOptions): Promise<void> {
  if (kindOf(table) === 'absent') throw new Refusal(whyAbsent(table));
  const linter = new Linter({ verify: 'none' }, false);
  const [draft] = await linter.each([{ uri: toUri(resolve(table)) }], ({ uri }, work) =>
    draftConfig(uri, options, work),
  );
  if ('fault' in draft) {
    const cure = ' Name its encoding, such as with --encoding windows-1252 or --encoding utf-16.';
    throw new Refusal(draft.fault + (draft.needsEncoding ? cure : ''));
  }

  const path = pathOf(draft.uri);
  if (kindOf(toPath(draft.uri)) !== 'absent') {
    throw new Refusal(`${path} is already there, and was left alone. Rename or delete it to write a new one.`);
  }
  await save(draft.uri, undefined, draft.text);
  const guess = options.target === undefined ? `, with "${draft.target}" as a guess at the target` : '';
  await print(`${plain(`Wrote ${path}${guess}. Look it over, then run "robustlint check ${asArgument(path)}".`)}\n`);
}
