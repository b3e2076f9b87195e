// node scripts/bench/history.js: listing and searching 2,000 conversations of 100 KB, and the longest block meanwhile.
import { importTypeScript } from '../lib/typescript.js';

const { measureHistory } = await importTypeScript('scripts/bench/history.ts');
console.table(await measureHistory());
