// The long-lived process that the extension forks. Tables, threads and all numerics stay inside it.
import type { FromWorker, ToWorker } from '../protocol/worker';
import { Analyses } from './analyses';
import { Requests } from './requests';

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
      return analyses.configure(message.settings);
    case 'edited':
      return analyses.edited(message.uri, message.text, message.revision);
    case 'saved':
      analyses.workspace.buffers.delete(message.uri);
      return void analyses.saved([message.uri]);
    case 'track':
      return analyses.track(message.uris);
    case 'hold':
      return analyses.hold(message.uri, message.dependencies);
    case 'forget':
      return analyses.forget(message.uris);
    case 'focus':
      analyses.focus = message.uri;
      return;
    case 'cancel-analyses':
      return analyses.cancel();
    case 'request':
      return requests.start(message.id, message.method, message.params);
    case 'cancel-request':
      return requests.cancel(message.id);
    case 'ping':
      return answerPing();
  }
}

process.on('message', receive);
process.on('disconnect', () => process.exit());
