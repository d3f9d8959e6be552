import { FIRST_RIDGE } from '../analysis/ill-posed';
import type { Mend } from '../spec/reading';
import { mergeInto } from './document-edits';
import type { Node } from './tree';

/** For a config that gives no model until it has a ridge. */
export function ridgeMend(root: Node): Mend | undefined {
  const edits = mergeInto(root, { model: { ridge: FIRST_RIDGE } });
  return edits && { title: `Use a ridge of ${FIRST_RIDGE}`, edits: () => edits };
}
