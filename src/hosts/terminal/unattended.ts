import path from 'node:path';
import type { Conversation } from '../../agent/conversation';
import { startingMode } from '../../agent/permissions/modes';
import type { Agent } from '../../compose';
import type { PermissionOptions } from './permission-flags';

/** Sets what a run may do, or throws. Gives what to tell the user of the folder's own configuration. */
export async function applyPermissions(
  agent: Agent,
  conversation: Conversation,
  { mode, trust, directories }: PermissionOptions,
): Promise<string[]> {
  const { permissions } = conversation;
  const { untrusted } = conversation.view.status;
  if (trust && untrusted.length > 0) await permissions.trustFolder(untrusted.map((item) => item.fingerprint));
  for (const folder of directories) await permissions.addDirectory(folder);
  // A mode from an earlier run is not inherited: each unattended run states what it may do.
  await permissions.setMode(mode ?? startingMode(await agent.settings.load()));
  if (untrusted.length === 0) return [];
  return [
    trust ? 'Now trusted:' : "This folder's settings ask for the following, which waits until you pass --trust:",
    ...untrusted.map(({ kind, text, file }) => `  ${kind} in ${path.basename(file)}: ${text}`),
  ];
}
