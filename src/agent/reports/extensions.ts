import path from 'node:path';
import type { ConfigProblem } from '../../context/config-problems';
import { ignoredFiles, ignoredSettings } from '../../context/unsupported';
import type { ReportRow } from '../../protocol/input';
import { counted } from '../../protocol/wording';
import { statOf } from '../../workspace/disk';
import type { Paths } from '../../workspace/paths';
import { isReserved } from '../expansion';
import { missingTools } from '../subagents/tools';
import { opening, type ReportFacts } from './facts';

export async function extensionFiles({ extensions, paths }: ReportFacts): Promise<ReportRow[]> {
  const [{ hooks, plugins, problems }, { skills, ...found }] = await Promise.all([
    extensions.load(),
    extensions.skills(),
  ]);
  const counts = [counted(skills.length, 'skill'), counted(hooks.length, 'hook'), counted(plugins.length, 'plugin')];
  const hidden = skills
    .filter(({ name, forUser }) => forUser && isReserved(name))
    .map(({ name, file }): ConfigProblem => {
      return { level: 'warning', file, cause: `Redline's own /${name} wins. To type this one, rename it.` };
    });
  return [
    { level: 'pass', title: 'Skills, hooks and plugins', detail: `${counts.join(', ')} in force.` },
    ...rowsOf([...problems, ...found.problems, ...hidden], paths),
  ];
}

export async function agentFiles({ agents: load, hasTool, paths }: ReportFacts): Promise<string | ReportRow[]> {
  const { agents, problems } = await load();
  const lacking = agents.flatMap((agent): ConfigProblem[] => {
    const missing = missingTools(agent, hasTool);
    const cause = `A subagent has none of these tools here: ${missing.join(', ')}.`;
    return agent.file && missing[0] ? [{ level: 'warning', file: agent.file, line: agent.toolsLine, cause }] : [];
  });
  const rows = rowsOf([...problems, ...lacking], paths);
  return rows.length > 0 ? rows : `${counted(agents.length, 'type')} of agent.`;
}

export async function ignoredParts({ settings, claudeHome, paths }: ReportFacts): Promise<ReportRow[]> {
  const keys = await Promise.all((await settings.load()).sources.map(ignoredSettings));
  const folders = new Set([claudeHome, ...paths.roots.map((root) => path.join(root, '.claude'))]);
  return rowsOf([...keys.flat(), ...ignoredFiles([...folders])], paths);
}

function rowsOf(problems: ConfigProblem[], paths: Paths): ReportRow[] {
  return problems.map(({ level, file, line, cause }) => ({
    level,
    title: paths.label(file),
    detail: line ? `Line ${line}: ${cause}` : cause,
    action: statOf(file)?.isFile() ? opening(file, line) : undefined,
  }));
}
