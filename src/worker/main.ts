// The long-lived process that the extension forks. Tables, threads and all numerics stay inside it.
import { constants, getPriority, setPriority } from 'node:os';
import type { FromWorker, ToWorker } from '../protocol/worker';
import { Analyses } from './analyses';
import { Requests } from './requests';

// The analysis takes every core, and must not keep the editor waiting for one. Threads started later inherit this.
try {
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
} catch {
  // Some sandboxes forbid it, and it is only a courtesy.
}

function send(message: FromWorker): void {
  if (process.connected) process.send?.(message);
}

const analyses = new Analyses(__dirname, send);
const requests = new Requests(analyses, send);
let stepsAtLastPing = -1;

/** A job that awaits something for ever is as stuck as one that loops, so it too leaves pings unanswered. */
function answerPing(): void {
  const { idle, steps } = analyses.scheduler;
  if (idle || steps !== stepsAtLastPing) send({ kind: 'pong' });
  stepsAtLastPing = steps;
}

function receive(message: ToWorker): void {
  switch (message.kind) {
    case 'settings':
      analyses.configure(message.settings);
      break;
    case 'edited':
      analyses.edited(message.uri, message.text, message.revision);
      break;
    case 'saved':
      analyses.workspace.buffers.delete(message.uri);
      void analyses.saved([message.uri]);
      break;
    case 'track':
      analyses.track(message.uris);
      break;
    case 'hold':
      analyses.hold(message.uri, message.dependencies);
      break;
    case 'forget':
      analyses.forget(message.uris);
      break;
    case 'focus':
      analyses.focus = message.uri;
      break;
    case 'cancel-analyses':
      analyses.cancel();
      break;
    case 'request':
      requests.start(message.id, message.method, message.params);
      break;
    case 'cancel-request':
      requests.cancel(message.id);
      break;
    case 'ping':
      answerPing();
      break;
  }
}

process.on('message', receive);
process.on('disconnect', () => process.exit());
