import type { CommentReply, CommentThread } from 'vscode';
import type { FixRequest } from './quick-fix';
import type { RedlineWindow } from './window';

/** The commands of package.json. A title bar's button passes its editor's address as the argument. */
export const commands: Record<string, (redline: RedlineWindow, argument: unknown) => Promise<void>> = {
  'redline.openChat': ({ chat }) => chat.focus(),
  'redline.toggleFocus': ({ chat }) => chat.toggleFocus(),
  'redline.askAboutSelection': ({ chat }) => chat.askAboutSelection(),
  'redline.explain': ({ editorActions }) => editorActions.explain(),
  'redline.addToChat': ({ editorActions }) => editorActions.addToChat(),
  'redline.fixProblem': ({ editorActions }, request) => editorActions.fix(request as FixRequest),
  'redline.insertMention': ({ chat }) => chat.insertMention(),
  'redline.newConversation': ({ chat }) => chat.newConversation(),
  'redline.showHistory': ({ chat }) => chat.showHistory(),
  'redline.stop': (redline) => redline.stop(),
  'redline.commentOnPlan': ({ plans }, reply) => plans.comment(reply as CommentReply),
  'redline.deletePlanComment': ({ plans }, thread) => plans.removeThread(thread as CommentThread),
  'redline.setApiKey': ({ keys }) => keys.ask(),
  'redline.removeApiKey': ({ keys }) => keys.remove(),
  'redline.acceptFile': ({ diffTabs }, uri) => diffTabs.decideFile('accept', uri),
  'redline.rejectFile': ({ diffTabs }, uri) => diffTabs.decideFile('reject', uri),
  'redline.keepFile': ({ diffTabs }, uri) => diffTabs.decideFile('accept', uri),
  'redline.undoFile': ({ diffTabs }, uri) => diffTabs.decideFile('reject', uri),
  'redline.acceptAll': ({ diffTabs }) => diffTabs.decideAll('pending', 'accept'),
  'redline.rejectAll': ({ diffTabs }) => diffTabs.decideAll('pending', 'reject'),
  'redline.keepAll': ({ diffTabs }) => diffTabs.decideAll('applied', 'accept'),
  'redline.undoAll': ({ diffTabs }) => diffTabs.decideAll('applied', 'reject'),
};
