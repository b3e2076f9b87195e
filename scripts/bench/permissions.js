// node scripts/bench/permissions.js: what one warm permission decision costs, with 300 rules in three files.
import { importTypeScript } from '../lib/typescript.js';

const { measureDecisions } = await importTypeScript('scripts/bench/permissions.ts');
console.table(await measureDecisions());
