import type { ReportRow } from '../../protocol/input';
import { counted } from '../../protocol/wording';
import { opening, type ReportFacts } from './facts';

export async function extensionFiles({ extensions, paths }: ReportFacts): Promise<ReportRow[]> {
  const [{ hooks, plugins, problems }, { skills, ...found }] = await Promise.all([
    extensions.load(),
    extensions.skills(),
  ]);
  const counts = [counted(skills.length, 'skill'), counted(hooks.length, 'hook'), counted(plugins.length, 'plugin')];
  return [
    { level: 'pass', title: 'Skills, hooks and plugins', detail: `${counts.join(', ')} in force.` },
    ...[...problems, ...found.problems].map(({ level, file, line, cause }) => ({
      level,
      title: paths.label(file),
      detail: line ? `Line ${line}: ${cause}` : cause,
      action: opening(file, line),
    })),
  ];
}
