import type { JSX } from 'preact';
import { Announcer } from './announcer';
import { Composer } from './composer/composer';
import { Settings } from './composer/settings';
import { Banner, Dock } from './dock/dock';
import { History, historyShown } from './history/history';
import { conversationId } from './state';
import { Transcript } from './transcript/transcript';

export function App(): JSX.Element {
  return (
    <main class="app">
      <Banner />
      <div class="stage">
        {/* History lies over the transcript, which so keeps its scroll position. */}
        <div class="stage-layer" inert={historyShown.value}>
          {conversationId.value && <Transcript key={conversationId.value} />}
        </div>
        {historyShown.value && <History />}
      </div>
      <div class="foot column">
        <Dock />
        <Composer />
        <Settings />
      </div>
      <Announcer />
    </main>
  );
}
