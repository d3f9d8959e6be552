// Loaded before the command line. Each time that it offers a job to another thread, this holds it until that has taken a
// chunk, so that no race decides who works. A chunk is run only by the thread that took it.
const { writeFileSync } = require('node:fs');
const { isMainThread, Worker } = require('node:worker_threads');

const [offered, taken] = [new Set(), new Set()];
let patience = 30_000;

if (isMainThread) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (assignment, ...rest) {
    const { job, counter, chunks } = assignment;
    const next = Atomics.load(counter, 0);
    postMessage.call(this, assignment, ...rest);
    if (next >= chunks) return;
    offered.add(job);
    const deadline = Date.now() + patience;
    while (Atomics.wait(counter, 0, next, 1) !== 'not-equal') {
      if (Date.now() > deadline) return void (patience = 0);
    }
    taken.add(job);
  };
  process.on('exit', () => writeFileSync('jobs.json', JSON.stringify({ offered: [...offered], taken: [...taken] })));
}
