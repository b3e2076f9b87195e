// Watches the extension host from inside, and answers the benchmark on a socket in the scratch home folder.
import http from 'node:http';
import { Session } from 'node:inspector/promises';
import path from 'node:path';

const TICK_MS = 2;

const inspector = new Session();
inspector.connect();
let [longest, last] = [0, performance.now()];
setInterval(() => {
  longest = Math.max(longest, performance.now() - last);
  last = performance.now();
}, TICK_MS);

const answers = {
  /** The longest time between two ticks since the last question. */
  block() {
    const answer = longest;
    [longest, last] = [0, performance.now()];
    return answer;
  },
  peakMb: () => process.resourceUsage().maxRSS / 1024,
  async scripts() {
    const scripts = [];
    inspector.on('Debugger.scriptParsed', ({ params: { url, length } }) => scripts.push({ url, length }));
    await inspector.post('Debugger.enable');
    await inspector.post('Debugger.disable');
    return scripts;
  },
  startProfile: () => inspector.post('Profiler.enable').then(() => inspector.post('Profiler.start')),
  stopProfile: async () => (await inspector.post('Profiler.stop')).profile,
};
http
  .createServer(async ({ url }, response) => response.end(JSON.stringify(await answers[url.slice(1)]())))
  .listen(path.join(process.env.HOME, 'observer.sock'));
