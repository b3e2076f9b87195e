import './buffers';
import './context';
import './diffs-bytes';
import './diffs';
import './host-commands';
import './language';
import './models';

export { runAll as run } from './harness';
