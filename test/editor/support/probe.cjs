// Stands in for dist/extension.js in the benchmark. It times the real one's activation and the host's longest pause,
// on the clock and, on Linux, on the processor, which other programs on the machine cannot inflate.
const { existsSync, readFileSync, rmSync, writeFileSync } = module.require('node:fs');
const { join } = module.require('node:path');

const SCHEDULE = '/proc/thread-self/schedstat';
const [ASK, ANSWER] = ['ask', 'answer'].map((name) => join(__dirname, name));

const now = () => ({
  clock: performance.now(),
  processor: existsSync(SCHEDULE) ? parseInt(readFileSync(SCHEDULE, 'utf8')) / 1e6 : NaN,
});
const between = (start, end) => ({ clock: end.clock - start.clock, processor: end.processor - start.processor });

exports.activate = (context) => {
  const start = now();
  module.require('./real.js').activate(context);
  let last = now();
  const activation = between(start, last);
  let pause = { clock: 0, processor: 0 };
  setInterval(() => {
    const gap = between(last, (last = now()));
    pause = { clock: Math.max(pause.clock, gap.clock), processor: Math.max(pause.processor, gap.processor) };
    if (!existsSync(ASK)) return;
    writeFileSync(ANSWER, JSON.stringify({ activation, pause }));
    rmSync(ASK);
    pause = { clock: 0, processor: 0 };
  }, 2);
};
