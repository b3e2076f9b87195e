import type { CommentReply, CommentThread } from 'vscode';
import type { FixRequest } from './quick-fix';
import type { RedlineWindow } from './window';

/** The commands of package.json. A title bar's button passes its editor's address as the argument. */
export const commands: Record<string, (redline: RedlineWindow, argument: unknown) => Promise<void>> = {
  'redline.openChat': ({ chat }) => chat.focus(),
  'redline.toggleFocus': ({ chat }) => chat.toggleFocus(),
  'redline.askAboutSelection': ({ chat }) => chat.askAboutSelection(),
  'redline.askAboutTerminal': async ({ chat }) =>
    chat.askAboutTerminal(await (await import('./terminals')).terminalOutput()),
  'redline.askAboutTerminalSelection': async ({ chat }) =>
    chat.askAboutTerminal(await (await import('./terminals')).terminalSelection()),
  'redline.explain': ({ editorActions }) => editorActions.explain(),
  'redline.addToChat': ({ editorActions }) => editorActions.addToChat(),
  'redline.fixProblem': ({ editorActions }, request) => editorActions.fix(request as FixRequest),
  'redline.insertMention': ({ chat }) => chat.insertMention(),
  'redline.newConversation': ({ chat }) => chat.newConversation(),
  'redline.newTab': ({ chats }) => chats.openTab(),
  'redline.showHistory': ({ chat }) => chat.showHistory(),
  'redline.chooseWorkingFolder': (redline) => redline.chooseWorkingFolder(),
  'redline.stop': (redline) => redline.stop(),
  'redline.commentOnPlan': ({ plans }, reply) => plans.comment(reply as CommentReply),
  'redline.deletePlanComment': ({ plans }, thread) => plans.removeThread(thread as CommentThread),
  'redline.chooseProvider': ({ keys }) => keys.chooseProvider(),
  'redline.setApiKey': ({ keys }) => keys.ask(),
  'redline.removeApiKey': ({ keys }) => keys.remove(),
  'redline.acceptFile': ({ diffs }, uri) => diffs.tabs.decideFile('accept', uri),
  'redline.rejectFile': ({ diffs }, uri) => diffs.tabs.decideFile('reject', uri),
  'redline.keepFile': ({ diffs }, uri) => diffs.tabs.decideFile('accept', uri),
  'redline.undoFile': ({ diffs }, uri) => diffs.tabs.decideFile('reject', uri),
  'redline.rejectFileWithReason': ({ diffs }, uri) => diffs.tabs.decideFile('reject', uri, { withReason: true }),
  'redline.acceptHunk': ({ diffs }, bar) => diffs.hunks.decide('accept', bar),
  'redline.rejectHunk': ({ diffs }, bar) => diffs.hunks.decide('reject', bar),
  'redline.rejectHunkWithReason': ({ diffs }, bar) => diffs.hunks.decide('reject', bar, { withReason: true }),
  'redline.keepHunk': ({ diffs }, bar) => diffs.hunks.decide('accept', bar),
  'redline.undoHunk': ({ diffs }, bar) => diffs.hunks.decide('reject', bar),
  'redline.nextHunk': ({ diffs }) => diffs.hunks.go(1),
  'redline.previousHunk': ({ diffs }) => diffs.hunks.go(-1),
  'redline.commentOnLine': ({ diffs }, reply) => diffs.threads.submit(reply as CommentReply),
  'redline.askForComment': ({ diffs }, bar) => diffs.threads.askForComment(bar),
  'redline.acceptAll': ({ diffs }) => diffs.tabs.decideAll('pending', 'accept'),
  'redline.rejectAll': ({ diffs }) => diffs.tabs.decideAll('pending', 'reject'),
  'redline.keepAll': ({ diffs }) => diffs.tabs.decideAll('applied', 'accept'),
  'redline.undoAll': ({ diffs }) => diffs.tabs.decideAll('applied', 'reject'),
};
