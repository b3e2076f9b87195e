// A program of an SDK user's: one query, in which every staged change is approved.
import { query } from '../../../dist/sdk.js';

for await (const event of query({ ...JSON.parse(process.argv[2]), approve: () => true })) {
  if (event.type === 'result' && event.status !== 'done') throw new Error(event.text);
}
