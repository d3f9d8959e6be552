// What the dashboard keeps across a reload, with a stand-in for the editor.
import { expect, test, vi } from 'vitest';
import { Connection } from '../../src/extension/dashboard/connection';
import { CurveStore } from '../../src/extension/dashboard/measured-curves';
import { Selection } from '../../src/extension/dashboard/selection';
import { lint } from '../support/lint';
import { CARS, config } from '../support/models';
import { tempWorkspace } from '../support/workspace';

const { Emitter } = vi.hoisted(() => ({
  Emitter: class {
    listeners = [];
    event = (listener) => void this.listeners.push(listener);
    fire = (value?) => Promise.all(this.listeners.map((listener) => listener(value)));
  },
}));
vi.mock('vscode', () => ({ EventEmitter: Emitter }));

const POINTS = [{ epsilon: 0.05, sensitivity: 0.25 }];

function workspaceState() {
  const stored = new Map<string, string>();
  return {
    get: (key, fallback) => JSON.parse(stored.get(key) ?? JSON.stringify(fallback)),
    update: async (key, value) => void stored.set(key, JSON.stringify(value)),
  };
}

/** A window in which the dashboard is open before any analysis has ended. */
async function start(state) {
  const [changed, received] = [new Emitter(), new Emitter()];
  const now = { reports: [], active: undefined };
  const services = {
    ...{ onDidChange: changed.event, onDidChangeActiveModel() {}, onDidChangeUnsaved() {} },
    ...{ reports: () => now.reports, activeModel: () => now.active, activeFile() {}, isOutdated: () => false },
    ...{ activities: () => [], unsaved: () => [], displayPath: String, keepAnalysed: vi.fn() },
    request: async () => POINTS,
  };
  const posted = [];
  const frame = { visible: true, webview: { onDidReceiveMessage: received.event, postMessage: (m) => posted.push(m) } };
  new Connection(frame, new Selection(services, state), new CurveStore(state), services);
  await received.fire({ kind: 'ready' });
  await changed.fire();
  return {
    services,
    send: received.fire,
    analysed: (reports, active) => Object.assign(now, { reports, active }) && changed.fire(),
    shown() {
      const since = posted.slice(posted.findLastIndex(({ kind }) => kind === 'subject'));
      return [since[0].subject.id, since.findLast(({ kind }) => kind === 'budget')?.answer.value];
    },
  };
}

test('the picked model and its measured curve outlast a reload, and the curve goes with a change of the model', async () => {
  const model = (features) => config(CARS, `features: [${features}]`);
  const workspace = tempWorkspace({ 'a.model.yaml': model('weight'), 'b.model.yaml': model('year') });
  const lintAll = () => Promise.all(['a', 'b'].map((name) => lint(workspace, `${name}.model.yaml`)));
  const [a, b] = (await lintAll()).map(({ models }) => models[0].id);
  const state = workspaceState();

  const first = await start(state);
  await first.analysed(await lintAll(), a);
  await first.send({ kind: 'select', id: b });
  await first.send({ kind: 'retrain', model: b, epsilons: [0.05] });

  const second = await start(state);
  expect(second.services.keepAnalysed).toHaveBeenCalledWith(workspace.uri('b.model.yaml'));
  await second.analysed(await lintAll(), a);
  expect(second.shown()).toEqual([b, POINTS]);
  workspace.write('b.model.yaml', model('year, weight'));
  await second.analysed(await lintAll(), b);
  expect(second.shown()).toEqual([b, undefined]);
  await second.analysed(await lintAll(), a);
  expect(second.shown()).toEqual([a, undefined]);
});
