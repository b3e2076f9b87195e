import type { RuleEntry } from '../../protocol/permissions';

/** `Tool` or `Tool(specifier)`. */
export interface RuleSyntax {
  tool: string;
  specifier?: string;
}

export interface Rule extends RuleSyntax, RuleEntry {
  /** Nobody wrote this rule: it stands in for deny and ask rules of its file that could not be read. */
  standIn?: boolean;
}

const MAX_RULE_CHARACTERS = 20_000;

export function parseRule(text: string): RuleSyntax | undefined {
  if (text.length > MAX_RULE_CHARACTERS) return undefined;
  const [, tool, specifier] = /^([\w*.-]+)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  // `bash(rm *)` would load and then match nothing.
  if (!tool || (specifier !== undefined && /^[a-z]+$/.test(tool))) return undefined;
  // A command copied from a web page may hold no-break spaces.
  const inner = (tool === 'Bash' ? specifier?.replaceAll('\u00a0', ' ') : specifier)?.trim();
  return { tool: tool === 'Task' ? 'Agent' : tool, specifier: inner === '*' || !inner ? undefined : inner };
}

/** Every word of a damaged text that could be the name of a tool. */
export function toolsNamedIn(text: string): string[] {
  return [...new Set(text.replace(/\([^"\n]*|\/\*|\*\//g, ' ').match(/\b(?:[A-Z]|mcp_)[\w*-]*|\*[\w*-]*/g))];
}
