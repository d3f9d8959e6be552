import { resolve } from 'node:path';
import { draftConfig } from '../config/init';
import { toPath, toUri } from '../host/uri';
import { save } from './files';
import { Linter } from './linter';
import { print } from './output';
import { pathOf } from './paths';
import { plain } from './plain';
import { Refusal } from './status';
import { kindOf, whyAbsent } from './targets';

export async function init(table: string, target: string | undefined): Promise<void> {
  if (kindOf(table) === 'absent') throw new Refusal(whyAbsent(table));
  const linter = new Linter({ verify: 'none' }, false);
  const [draft] = await linter.each([{ uri: toUri(resolve(table)) }], ({ uri }, { sources }) =>
    draftConfig(uri, target, sources),
  );
  if ('fault' in draft) throw new Refusal(draft.fault);

  const path = pathOf(draft.uri);
  if (kindOf(toPath(draft.uri)) !== 'absent') {
    throw new Refusal(`${path} is already there, and was left alone. Rename or delete it to write a new one.`);
  }
  await save(draft.uri, undefined, draft.text);
  await print(`Wrote ${plain(path)}. Look it over, then run "robustlint check ${plain(path)}".\n`);
}
