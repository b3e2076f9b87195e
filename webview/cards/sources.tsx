import './cards.css';
import type { JSX } from 'preact';
import type { Source } from '../../src/protocol/cards';
import { send } from '../channel';
import { isWebAddress } from '../markdown/links';

/** By host, since a page can call itself anything. */
export function Sources({ sources }: { sources: Source[] }): JSX.Element {
  return (
    <ul class="unfolded sources" aria-label="Sources">
      {sources
        .filter(({ url }) => isWebAddress(url) && URL.canParse(url))
        .map(({ url, title }) => (
          <li>
            <button
              class="plain"
              title={title === url ? url : `${title}\n${url}`}
              onClick={() => send({ type: 'openLink', url })}
            >
              {new URL(url).host}
            </button>
          </li>
        ))}
    </ul>
  );
}
