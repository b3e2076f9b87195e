import type { JSX } from 'preact';
import { Announcer } from './announcer';
import { Composer } from './composer/composer';
import { onDragOver, onDrop } from './composer/files';
import { Settings } from './composer/settings';
import { Banner, Dock } from './dock/dock';
import { Help } from './help/help';
import { Report } from './help/report';
import { Find } from './history/find';
import { History } from './history/history';
import { Inspector } from './inspector/inspector';
import { McpScreen } from './mcp/mcp';
import { PermissionNotices } from './permissions/notices';
import { Permissions } from './permissions/screen';
import { rewindShown } from './rewind/opening';
import { Rewind } from './rewind/rewind';
import { shownScreen } from './screen';
import { conversationId } from './state';
import { Transcript } from './transcript/transcript';

export function App(): JSX.Element {
  const screen = shownScreen.value;
  return (
    <main class="app" onDragOver={onDragOver} onDrop={onDrop}>
      <Banner />
      <Find />
      <div class="stage">
        {/* A screen lies over the transcript, which so keeps its scroll position. */}
        <div class="stage-layer" inert={screen !== undefined || rewindShown.value}>
          {conversationId.value && <Transcript key={conversationId.value} />}
        </div>
        {screen === 'help' && <Help />}
        {(screen === 'doctor' || screen === 'memory') && <Report name={screen} />}
        {screen === 'mcp' && <McpScreen />}
        {screen === 'history' && <History />}
        {screen === 'permissions' && <Permissions />}
        {rewindShown.value && <Rewind />}
        {(screen === 'context' || screen === 'cost') && <Inspector at={screen} />}
      </div>
      <div class="foot column">
        <PermissionNotices />
        <Dock />
        <Composer />
        <Settings />
      </div>
      <Announcer />
    </main>
  );
}
