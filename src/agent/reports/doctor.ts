import type { ReportRow } from '../../protocol/input';
import { counted, messageOf } from '../../protocol/wording';
import { statOf } from '../../workspace/disk';
import { bashOf } from '../../workspace/programs';
import { versionOf } from '../../workspace/versions';
import { ModelError } from '../model/model';
import { agentFiles, extensionFiles, ignoredParts } from './extensions';
import { opening, standingFiles, type ReportFacts } from './facts';
import { mcpRows } from './mcp';

interface Check {
  title: string;
  /** Said after the error, if the check throws. */
  remedy?: string;
  /** A string means that all is well. */
  run(facts: ReportFacts): Promise<string | ReportRow[]>;
}

const CONNECTION_PATIENCE_MS = 20_000;

const CHECKS: Check[] = [
  { title: 'Connection', remedy: 'Check the network, any proxy, and the address of the server.', run: connection },
  {
    title: 'Search',
    remedy: 'Install ripgrep, so that rg is on the PATH.',
    run: async ({ ripgrep, env }) => versionOf(await ripgrep(), env),
  },
  {
    title: 'Shell',
    remedy: 'Install bash, on Windows with Git for Windows, and put it on the PATH.',
    run: ({ commandEnv }) => commandEnv().then((env) => versionOf(bashOf(env), env)),
  },
  { title: 'Settings', run: settingsFiles },
  { title: 'Instructions', run: instructionFiles },
  { title: 'MCP', run: mcpRows },
  { title: 'Agents', run: agentFiles },
  { title: 'Skills, hooks and plugins', run: extensionFiles },
  { title: 'Ignored configuration', run: ignoredParts },
];

export async function doctorReport(facts: ReportFacts): Promise<ReportRow[]> {
  const results = CHECKS.map(async (check): Promise<ReportRow[]> => {
    const { title, remedy = '' } = check;
    try {
      const result = await check.run(facts);
      return typeof result === 'string' ? [{ level: 'pass', title, detail: result }] : result;
    } catch (error) {
      return [{ level: 'error', title, detail: `${messageOf(error).replace(/\.?\s*$/, '.')} ${remedy}`.trim() }];
    }
  });
  return (await Promise.all(results)).flat();
}

/** Only a real request shows that the server takes this key for this model. It is dropped at its first word. */
async function connection({ model, journal }: ReportFacts): Promise<ReportRow[]> {
  const { model: id } = journal.state.preferences;
  const answered = new AbortController();
  const timeout = AbortSignal.timeout(CONNECTION_PATIENCE_MS);
  const request = {
    model: id,
    system: 'Answer in one word.',
    tools: [],
    messages: [{ role: 'user' as const, content: 'Ready?' }],
  };
  try {
    await model.stream(request, AbortSignal.any([answered.signal, timeout]), () => answered.abort());
  } catch (error) {
    if (error instanceof ModelError && error.kind === 'credentials') {
      const action = { label: 'Set API key', command: { type: 'connect' } } as const;
      return [{ level: 'error', title: 'Credentials', detail: error.message, action }];
    }
    if (!answered.signal.aborted) throw timeout.aborted ? new Error('The server did not answer in 20 s.') : error;
  }
  return [
    { level: 'pass', title: 'Credentials', detail: 'The server accepts the key.' },
    { level: 'pass', title: 'Connection', detail: `${id} answers.` },
  ];
}

async function settingsFiles({ settings, paths }: ReportFacts): Promise<string | ReportRow[]> {
  const { sources, mcp } = await settings.load();
  const files = [...sources, ...(mcp ? [mcp] : [])].filter(({ file }) => file);
  const rows = files.flatMap(({ file, problems }): ReportRow[] => {
    const title = paths.label(file);
    if (problems.length === 0) return [{ level: 'pass', title, detail: 'Reads without a problem.' }];
    return problems.map(({ text, place }) => ({
      level: 'error',
      title,
      detail: text.replace(`${file}, line`, 'Line').replace(file, 'It'),
      action: opening(file, place?.line),
    }));
  });
  return rows.length > 0 ? rows : 'There is no settings file.';
}

async function instructionFiles(facts: ReportFacts): Promise<string | ReportRow[]> {
  const { items, warnings } = await standingFiles(facts);
  if (warnings.length === 0)
    return items.length > 0 ? `${counted(items.length, 'file')} in force.` : 'There are none. /init writes some.';
  return warnings.map((detail) => {
    const file = facts.paths.resolve(detail.split(' is left out')[0]!).real;
    return { level: 'warning', title: 'Instructions', detail, action: statOf(file) && opening(file) };
  });
}
