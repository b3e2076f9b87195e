import '@vscode/codicons/dist/codicon.css';
import './base.css';
import { batch, effect } from '@preact/signals';
import { render } from 'preact';
import type { ConversationEvent, PanelEvent, Snapshot } from '../src/protocol/events';
import type { Screen } from '../src/protocol/slash';
import { announce } from './announcer';
import { App } from './app';
import { listen, remember, send } from './channel';
import { draft } from './composer/draft';
import { menu } from './composer/menu';
import { openModelPicker } from './composer/settings';
import { report } from './help/report';
import { showFind } from './history/find';
import { showHistory } from './history/history';
import { receiveInspection } from './inspector/state';
import { onKeys } from './keys';
import { catchLostFocus } from './lost-focus';
import { warmUpMarkdown } from './markdown/warm-up';
import { catchReturningFocus } from './returning-focus';
import { onIdleEscape, showRewind } from './rewind/opening';
import { shownScreen } from './screen';
import { conversationId, fold, hasAllItems, panel, working } from './state';
import { listenForStops } from './stops';

const SCREEN_OPENERS: Partial<Record<Screen, () => void>> = {
  history: showHistory,
  rewind: showRewind,
  model: openModelPicker,
};

function showScreen(screen: Screen): void {
  const open = SCREEN_OPENERS[screen];
  if (open) open();
  else shownScreen.value = screen;
}

/** Whether it follows the glimpse of a long conversation, since which the user may have opened a screen. */
function completes({ status }: Snapshot): boolean {
  return status.id === conversationId.value && !hasAllItems.value;
}

function receive(events: PanelEvent[]): void {
  const ofConversation: ConversationEvent[] = [];
  for (const event of events) {
    if (event.type === 'panel') panel.value = { ...panel.value, ...event.patch };
    else if (event.type === 'setDraft') draft.restore(event.text);
    else if (event.type === 'insertText') draft.insert(event.text);
    else if (event.type === 'focusInput') draft.focus();
    else if (event.type === 'suggestions') menu.receive(event.query, event.suggestions);
    else if (event.type === 'report') report.value = event;
    else if (event.type === 'showScreen') showScreen(event.screen);
    else if (event.type === 'inspection' || event.type === 'inspectedText') receiveInspection(event);
    else ofConversation.push(event);
    if (event.type === 'snapshot') remember(event.snapshot.status.id);
    if (event.type === 'focusInput' || (event.type === 'snapshot' && !completes(event.snapshot)))
      shownScreen.value = undefined;
  }
  fold(ofConversation);
  announce(ofConversation);
}

function reportFocus(): void {
  send({ type: 'focusChanged', focused: document.hasFocus() });
}

function onFocus(): void {
  // A panel that is given the focus as it loads was opened to be typed in, which need not wait for the host.
  if (conversationId.value === undefined) draft.focus();
  reportFocus();
}

const [SMALLEST_FONT, LARGEST_FONT] = [8, 32];

function applyFontSize(): void {
  const chosen = Number(panel.value.fontSize);
  const size = chosen > 0 ? `clamp(${SMALLEST_FONT}px, ${chosen}px, ${LARGEST_FONT}px)` : '';
  document.body.style.setProperty('--font-size', size);
}

effect(applyFontSize);
render(<App />, document.getElementById('root')!);
catchLostFocus();
catchReturningFocus();
listenForStops();
listen((events) => batch(() => receive(events)));
window.addEventListener('focus', onFocus);
window.addEventListener('blur', reportFocus);
document.addEventListener(
  'keydown',
  onKeys({ 'Mod+f': showFind, Escape: (event) => (working.value ? send({ type: 'stop' }) : onIdleEscape(event)) }),
);
send({ type: 'ready' });
if (document.hasFocus()) onFocus();
warmUpMarkdown();
