import path from 'node:path';
import picomatch from 'picomatch';
import type { Settings } from '../../context/settings/settings';
import type { Mode } from '../../protocol/modes';
import type { Access } from '../../tools/tool';
import { isInside, withSlashes, type Paths, type ResolvedPath } from '../../workspace/paths';

export interface Policy {
  mode: Mode;
  settings: Settings;
  paths: Paths;
  /** Restricted Mode. */
  readsOnly: boolean;
  /** Where Redline put output for the model to read. */
  outputFolder: string;
}

/** For an edit, `ask` means that it is staged; `ownClick` keeps it out of Accept all. */
export type Decision = { verdict: 'allow' } | { verdict: 'ask' | 'deny'; reason: string; ownClick?: boolean };

const ALLOW: Decision = { verdict: 'allow' };
const isSecret = picomatch(['.env', '.env.*', '*.{pem,key,p12,pfx}', 'id_{rsa,dsa,ecdsa,ed25519}'], {
  dot: true,
  nocase: true,
  ignore: ['.env.{example,sample,template}'],
});
const isProtected = picomatch(['**/{.git,.claude,.vscode,.redline}/**', '**/.mcp.json'], { dot: true, nocase: true });

/** The one permission decision. It looks at nothing but its arguments. */
export function decide(tool: string, access: Access, policy: Policy): Decision {
  const { reads = [], edits = [], command } = access;
  if (policy.readsOnly && (edits.length > 0 || command !== undefined)) {
    return { verdict: 'deny', reason: 'The folder is open in Restricted Mode, where Redline only reads.' };
  }
  const decisions = [
    ...edits.map((file) => decideEdit(file, policy)),
    ...reads.map((file) => decideRead(file, policy)),
    ...(command === undefined ? [] : [decideCommand(tool, command, policy)]),
  ];
  const open = decisions.filter((decision) => decision.verdict !== 'allow');
  return open.find((decision) => decision.ownClick) ?? open[0] ?? ALLOW;
}

/** Whether a file may reach the model without having been asked for by name. */
export function mayReveal(file: string): boolean {
  return !isSecret(path.basename(file));
}

function allowed(settings: Settings): string[] {
  return settings.rules.filter((rule) => rule.verdict === 'allow').map((rule) => rule.text);
}

function decideRead({ named, real }: ResolvedPath, { paths, settings, outputFolder }: Policy): Decision {
  if (allowed(settings).includes('Read') || isInside(outputFolder, real)) return ALLOW;
  if (!mayReveal(named) || !mayReveal(real)) return { verdict: 'ask', reason: 'This file may hold secrets.' };
  return paths.inWorkspace(real) ? ALLOW : { verdict: 'ask', reason: 'This path is outside the workspace.' };
}

function decideEdit({ real }: ResolvedPath, { mode, paths, settings }: Policy): Decision {
  if (!paths.inWorkspace(real))
    return { verdict: 'ask', reason: 'This file is outside the workspace.', ownClick: true };
  if (isProtected(withSlashes(paths.label(real)))) {
    return { verdict: 'ask', reason: 'This file can change what runs on your machine.', ownClick: true };
  }
  if (mode === 'acceptEdits' || allowed(settings).includes('Edit')) return ALLOW;
  return { verdict: 'ask', reason: 'Edits need a review in Manual mode.' };
}

function decideCommand(tool: string, command: string, { settings }: Policy): Decision {
  const allows = (rule: string): boolean => {
    const pattern = rule.startsWith(`${tool}(`) ? rule.slice(tool.length + 1, -1) : undefined;
    if (rule === tool || pattern === '*' || pattern === command) return true;
    const prefix = /^([^*]+)[ :]\*$/.exec(pattern ?? '')?.[1];
    // A prefix says nothing about a second command behind an operator.
    return prefix !== undefined && !/[;&|<>`$\n\\()]/.test(command) && `${command} `.startsWith(`${prefix} `);
  };
  return allowed(settings).some(allows) ? ALLOW : { verdict: 'ask', reason: 'No rule allows this command.' };
}
