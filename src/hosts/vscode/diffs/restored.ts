import * as vscode from 'vscode';
import type { OpenConversations } from '../../panel/conversations';
import { addressOf } from './address';
import { allTabs, rightSideOf } from './tabs';

/**
 * Opens the conversations of the diffs that a reload brought back, for as long as those stay. A chat in a tab comes
 * back only when it is looked at, and its diffs would be taken for decided meanwhile.
 */
export async function openForRestoredDiffs(conversations: OpenConversations): Promise<void> {
  const opening = [...conversationsInDiffs()].map(async (id) => {
    const conversation = await conversations.acquire(id, {});
    const releaseIfUnseen = (): void => {
      if (conversationsInDiffs().has(id)) return;
      listener.dispose();
      void conversations.release(conversation);
    };
    const listener = vscode.window.tabGroups.onDidChangeTabs(releaseIfUnseen);
    releaseIfUnseen();
  });
  // The diff of one that cannot be opened is closed, and its chat says why.
  await Promise.allSettled(opening);
}

function conversationsInDiffs(): Set<string> {
  const uris = allTabs().flatMap((tab) => rightSideOf(tab) ?? []);
  return new Set(uris.map((uri) => addressOf(uri)!.target.conversationId));
}
