// Loaded into the process that is measured. It notes each block of the event loop, and at the end the peak memory.
const fs = require('node:fs');

const TICK_MS = 4;
const report = (fact) => fs.appendFileSync(process.env.PROBE_REPORT, `${JSON.stringify(fact)}\n`);
/** A clock that stands still while this thread waits for a core, which is the machine's load and not the program's. */
const ownTime = () => performance.now() - fs.readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[1] / 1e6;

let last = ownTime();
function tick() {
  const now = ownTime();
  if (now - last > 2 * TICK_MS) report({ at: Date.now(), blockMs: now - last });
  last = now;
}

if (require('node:worker_threads').isMainThread) {
  setInterval(tick, TICK_MS).unref();
  process.on('exit', () => {
    tick();
    const { user, system } = process.cpuUsage();
    const peakKb = /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
    report({ peakMb: peakKb / 1024, cpuMs: (user + system) / 1000 });
  });
}
