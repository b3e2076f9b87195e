import path from 'node:path';
import type { ConversationParts } from '../agent/conversation';
import type { EditHookParts } from '../agent/hooks/edits';
import { Firing } from '../agent/hooks/firing';
import { Hooks } from '../agent/hooks/hooks';
import { Admission } from '../agent/loop/admission';
import type { Extras, Permissions } from '../agent/permissions/permissions';
import { Skills } from '../agent/skills/skills';
import { rulesOf } from '../agent/skills/state';
import type { ConfigProblem } from '../context/config-problems';
import type { TrustItem } from '../protocol/permissions';
import { statOf } from '../workspace/disk';
import type { Shared } from './host';

export interface ExtensionWiring extends EditHookParts {
  shared: Shared;
  permissions: Permissions;
  outputFolder: string;
  /** The conversation's own loop, which is composed after this. */
  parent: () => ConversationParts;
}

export interface ComposedExtensions {
  hooks: Hooks;
  skills: Skills;
  admission: Admission;
  extras: Extras;
  /** With what plugins and SessionStart hooks add. */
  commandEnv: () => Promise<NodeJS.ProcessEnv>;
}

const MAX_SHOWN_PROBLEMS = 3;

/** Hooks, plugins and skills. */
export function composeExtensions({ shared, parent, outputFolder, ...wiring }: ExtensionWiring): ComposedExtensions {
  const { journal, paths } = wiring;
  const { extensions } = shared;
  const environment = shared.commandEnv;
  const projectFolder = paths.folder;
  const firing = new Firing({ journal, extensions, model: shared.model, environment, projectFolder, outputFolder });
  const skills: Skills = new Skills({
    journal,
    extensions,
    paths,
    loop: parent,
    onFound(commands, forModel) {
      parent().commands.supply(commands);
      if (forModel) parent().toolbox.add([skills.tool()]);
    },
  });
  const hooks = new Hooks(
    { ...wiring, root: journal, firing, extensions, skillHooks: () => skills.hooks(), spent: new Set() },
    { journal, directory: () => parent().workspace.shell.directory },
  );

  let problems: ConfigProblem[] = [];
  let ofAgents: TrustItem[] = [];
  const extras: Extras = {
    async refresh() {
      const [configured, agents] = await Promise.all([
        extensions.load(),
        parent().reportFacts.agents(),
        skills.refresh(),
      ]);
      problems = configured.problems;
      ofAgents = agents.untrusted;
    },
    rules: () => journal.state.skills.active.flatMap(rulesOf),
    readableFolders: () => journal.state.skills.folders,
    untrusted: () => [...skills.found.untrusted, ...ofAgents],
    problems: () =>
      [...problems, ...skills.found.problems]
        .filter(({ level }) => level === 'error')
        .slice(0, MAX_SHOWN_PROBLEMS)
        .map(({ file, line = 1, cause }) => ({ text: `${file}, line ${line}: ${cause}`, place: { path: file, line } })),
  };
  const commandEnv = async (): Promise<NodeJS.ProcessEnv> => {
    const env = { ...(await environment()), ...firing.exported };
    const folders = (await extensions.load()).plugins.map(({ root }) => path.join(root, 'bin')).filter(statOf);
    // Last, so that a plugin cannot stand in for a program that counts as read-only.
    return folders.length > 0 ? { ...env, PATH: [env.PATH, ...folders].join(path.delimiter) } : env;
  };
  return { hooks, skills, extras, commandEnv, admission: new Admission({ journal, extensions, hooks, skills }) };
}
