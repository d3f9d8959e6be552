import { isAttacked } from '../../src/protocol/reach';
import { NOT_ATTACKED } from '../data/wording';
import type { ModelScene } from '../scene';
import type { Child } from '../ui/dom';
import { paragraph } from '../ui/parts';
import { budget } from './budget';
import { coefficients } from './coefficients';
import { complexity } from './complexity';
import { features } from './features';
import { gaming } from './gaming';
import { overview } from './overview';
import { rows } from './rows';
import { whatIf } from './what-if';

type View = (scene: ModelScene) => Child;

/** A view of what the attack does. Where it can move nothing, the dashboard says so and a report leaves the view out. */
function ofAttack(view: View): View {
  return (scene) => (isAttacked(scene.model) ? view(scene) : scene.editor && paragraph(NOT_ATTACKED));
}

/** By title, in the order of the tabs. */
export const VIEWS = {
  Overview: overview,
  Gaming: gaming,
  Features: ofAttack(features),
  Complexity: ofAttack(complexity),
  Budget: ofAttack(budget),
  Coefficients: coefficients,
  Rows: ofAttack(rows),
  'What if': whatIf,
} satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;

export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];
