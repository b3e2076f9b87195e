import * as z from 'zod';
import type { Settings } from '../../context/settings/settings';
import { reminder } from '../../context/tags';
import { modeNamed, MODES, type Mode } from '../../protocol/modes';
import type { ContextItem } from '../../store/entries';

const disabled = z.literal('disable');
const yes = z.literal(true);
const bypass = z.literal('bypassPermissions');
const modeName = z.string();

const MODE_NOTES: Record<Mode, string> = {
  default: 'Mode: Manual. Edits are staged for review, and commands may need approval.',
  acceptEdits: 'Mode: Accept edits. Edits in the workspace apply at once, and commands may need approval.',
  plan:
    'Mode: Plan. Change nothing: edits and commands that write are refused. Explore with read-only tools. If the user ' +
    'wants a change, load ExitPlanMode with ToolSearch, and call it with {"plan": "..."} for their approval. ' +
    'A question needs no plan.',
  auto: 'Mode: Auto. Edits in the workspace apply at once, and a safety check judges other calls. Work on without asking.',
  dontAsk: "Mode: Don't ask. A call that no rule allows is denied. Do what you can, and report the rest.",
  bypassPermissions: 'Mode: Bypass. Calls run without approval, so take care with whatever cannot be undone.',
};

/** Why a mode cannot be used under these settings, if it cannot. */
export function modeRefusal(mode: Mode, settings: Settings): string | undefined {
  const switches = {
    auto: ['disableAutoMode', 'permissions.disableAutoMode'],
    bypassPermissions: ['permissions.disableBypassPermissionsMode'],
  };
  if (mode !== 'auto' && mode !== 'bypassPermissions') return undefined;
  const [off] = switches[mode].flatMap((key) => settings.all(key, disabled, 'any'));
  if (off) return `${off.source.file} switches ${mode} mode off.`;
  const optedIn =
    settings.value('skipDangerousModePermissionPrompt', yes, 'own') ??
    settings.value('permissions.defaultMode', bypass, 'own');
  if (mode === 'auto' || optedIn) return undefined;
  return 'Bypass mode needs "skipDangerousModePermissionPrompt": true in your own ~/.claude/settings.json.';
}

export function offeredModes(settings: Settings): Mode[] {
  return MODES.filter((mode) => !modeRefusal(mode, settings));
}

export function refusedModes(settings: Settings): { mode: Mode; reason: string }[] {
  return MODES.flatMap((mode) => {
    const reason = modeRefusal(mode, settings);
    return reason ? { mode, reason } : [];
  });
}

/** The mode last picked but never bypass, else `defaultMode`, else Manual. A repository cannot pick auto or bypass. */
export function startingMode(settings: Settings, lastPicked?: Mode): Mode {
  const configured = settings.all('permissions.defaultMode', modeName, 'trusted').map(({ value, source }) => {
    const mode = modeNamed(value);
    return source.fromRepository && (mode === 'auto' || mode === 'bypassPermissions') ? undefined : mode;
  });
  const candidates = [lastPicked === 'bypassPermissions' ? undefined : lastPicked, ...configured];
  return candidates.find((mode) => mode && !modeRefusal(mode, settings)) ?? 'default';
}

export function modeItem(mode: Mode, directories: string[]): ContextItem {
  const added = directories.length > 0 ? `\nThese folders also count as workspace: ${directories.join(', ')}` : '';
  return { key: 'mode', layer: 4, label: 'Mode', text: reminder(MODE_NOTES[mode] + added) };
}
