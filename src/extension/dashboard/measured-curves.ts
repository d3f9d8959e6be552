import type * as vscode from 'vscode';
import { curveKey, type MeasuredCurves } from '../../protocol/measured-curve';
import type { BudgetPoint } from '../../protocol/model';
import type { ModelReport } from '../../protocol/report';

const KEY = 'measuredCurves';
const MOST_KEPT = 50;

/** What Retrain at several ε measured. It can take minutes, so it is kept with the workspace. */
export class CurveStore {
  constructor(private readonly state: vscode.Memento) {}

  all(): MeasuredCurves {
    return this.state.get(KEY, {});
  }

  of(model: ModelReport): BudgetPoint[] | undefined {
    return this.all()[curveKey(model)];
  }

  async keep(model: ModelReport, points: BudgetPoint[]): Promise<void> {
    // With nothing measured, it stays open to another try.
    if (points.every(({ sensitivity }) => sensitivity === undefined)) return;
    const entries = Object.entries({ ...this.all(), [curveKey(model)]: points });
    await this.state.update(KEY, Object.fromEntries(entries.slice(-MOST_KEPT)));
  }
}
