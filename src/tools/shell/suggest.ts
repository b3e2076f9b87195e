import type { CommandPart } from './facts';
import { written, type Arg } from './words';

/** Programs whose first operand says what they do. */
export const WITH_COMMANDS = new Set(
  `git npm pnpm yarn bun deno cargo go pip pip3 uv poetry docker podman kubectl helm terraform gh dotnet gradle mvn make
  just bundle rails rake composer brew apt apt-get systemctl aws gcloud az npx swift mix ./gradlew ./mvnw`.split(/\s+/),
);
/** Commands that need one more word before they say anything. */
const GROUPS =
  /^(\S+ (run|run-script|exec|x|dlx|compose|workspace)|(gh|aws|gcloud|az) \S+|git (stash|remote|worktree)|uv pip)$/;
/** Programs with which any arguments would mean any action. */
const OPEN_ENDED =
  /^(python[\d.]*|node|tsx|ruby|perl|php|lua|awk|sed|curl|wget|ssh|scp|rsync|nc|rm|mv|cp|dd|chmod|chown|kill|source|\.|env|export)$/;

/** The rule to offer: the program and its command with any arguments, or the exact text where that would be too wide. */
export function suggestRule({ text, needsExactRule }: CommandPart, args: Arg[]): string {
  const name = args[0]?.value ?? '';
  let length = WITH_COMMANDS.has(name) ? 2 : 1;
  const isModule = name.startsWith('python') && args[1]?.value === '-m';
  if (isModule || GROUPS.test(written(args.slice(0, 2)))) length = 3;
  const head = args.slice(0, length);
  const isPlain = ({ source }: Arg, index: number): boolean =>
    /^[\w./@][\w./:@+-]*$/.test(source.text) || (isModule && index === 1);
  const prefix = written(head);
  const tooWide = needsExactRule || (!isModule && OPEN_ENDED.test(name.replace(/.*\//, '')));
  return tooWide || head.length < length || !head.every(isPlain) || !text.startsWith(prefix) ? text : `${prefix} *`;
}
