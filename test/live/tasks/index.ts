import { bugFix } from './bug-fix';
import { leftAlone } from './left-alone';
import { rename } from './rename';
import { screenshot } from './screenshot';
import { unknownCode } from './unknown-code';

export { runTask } from '../task';
export const TASKS = [bugFix, rename, unknownCode, screenshot, leftAlone];
