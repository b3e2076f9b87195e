import './buffers';
import './context';
import './diffs';
import './host-commands';

export { runAll as run } from './harness';
