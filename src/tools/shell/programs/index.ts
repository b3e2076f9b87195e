import type { Program } from '../call';
import { BUILTINS } from './builtins';
import { FILE_PROGRAMS } from './files';
import { find } from './find';
import { git } from './git';
import { LISTING_PROGRAMS } from './listing';
import { ps } from './processes';
import { SEARCH_PROGRAMS } from './search';
import { sed } from './sed';
import { TEXT_PROGRAMS } from './text';
import { TOOLCHAIN_PROGRAMS } from './toolchains';

/** Every program that is understood. Any other is `unknown`. */
export const PROGRAMS: ReadonlyMap<string, Program> = new Map(
  Object.entries({
    ...BUILTINS,
    ...TEXT_PROGRAMS,
    ...LISTING_PROGRAMS,
    ...SEARCH_PROGRAMS,
    ...FILE_PROGRAMS,
    ...TOOLCHAIN_PROGRAMS,
    find,
    git,
    ps,
    sed,
  }),
);
