import type Anthropic from '@anthropic-ai/sdk';
import { reminder } from '../context/tags';
import { modelInfo } from '../protocol/models';
import type { ContextItem } from '../store/entries';
import type { PreparedCall, RunsUnasked, Tool } from '../tools/tool';
import { toolSearchTool } from '../tools/tool-search';
import type { Journal } from './journal';
import { definitionOf, parseInput } from './tool-schema';

const VALID_NAME = /^[\w-]{1,128}$/;
const LIST_KEY = 'deferredTools';

/**
 * The tools that a conversation can run, and how they are declared to the model (L3). The declared ones are fixed
 * when the conversation starts; every other one, whenever it came, is listed by name and found through ToolSearch.
 */
export class Toolbox {
  /** Answers for a tool that is not known, but may be about to come. */
  standIn?: (name: string) => Tool | undefined;
  private known = new Map<string, Tool>();
  private keeps: (tool: Tool) => boolean = () => true;
  private adapt: (tool: Tool) => Tool = (tool) => tool;
  private readonly search = toolSearchTool({ findable: () => this.findable(), load: (names) => this.load(names) });

  constructor(
    tools: Tool[],
    private readonly journal: Journal,
  ) {
    this.add(tools);
  }

  /** A tool replaces any other of its name. */
  add(tools: Tool[]): void {
    const misnamed = tools.find(({ name }) => !VALID_NAME.test(name) || name === this.search.name);
    if (misnamed) throw new Error(`A tool cannot be named "${misnamed.name}".`);
    for (const tool of tools) this.known.set(tool.name, tool);
  }

  /** Leaves only these tools, whatever is added later. */
  limitTo(names: string[]): void {
    this.keeps = ({ name }) => names.includes(name);
  }

  remove(names: string[]): void {
    for (const name of names) this.known.delete(name);
  }

  /**
   * A part of these tools for another conversation. It follows what is added and removed here. `adapt` may put
   * another tool of the same name in a tool's place.
   */
  narrowed(keeps: (tool: Tool) => boolean, journal: Journal, adapt = this.adapt): Toolbox {
    const part = new Toolbox([], journal);
    part.known = this.known;
    part.standIn = (name) => this.standIn?.(name);
    part.adapt = adapt;
    part.keeps = (tool) => this.keeps(tool) && keeps(tool);
    return part;
  }

  /** What a new conversation declares. */
  definitions(): Anthropic.Tool[] {
    return [...this.tools().filter((tool) => !tool.deferred), this.search].map(definitionOf);
  }

  /** The names of the rest, sorted so that the order in which servers answered does not show. */
  contextItems(): ContextItem[] {
    const names = this.findable().map((tool) => tool.name);
    if (names.length === 0 && !this.journal.state.sent.has(LIST_KEY)) return [];
    const text = reminder(`Tools that ToolSearch can load now: ${names.sort().join(', ') || 'none'}`);
    return [{ key: LIST_KEY, layer: 3, label: 'Deferred tools', why: 'Only named until the agent needs one', text }];
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  isReadOnly(name: string): boolean {
    return this.get(name)?.readOnly ?? false;
  }

  /** Whatever fails here fails again when the call is made, and is reported then. */
  warmUp(name: string): void {
    this.get(name)
      ?.warmUp?.()
      .catch(() => {});
  }

  async prepare(name: string, input: unknown, runsUnasked?: RunsUnasked): Promise<PreparedCall> {
    const tool = this.get(name);
    if (tool) return tool.prepare(parseInput(tool, input), runsUnasked);
    if (this.journal.state.tools.some((declared) => nameOf(declared) === name))
      throw new Error(`${name} is no longer available.`);
    const names = this.definitions().map(nameOf);
    throw new Error(`There is no tool named ${name}. Use one of: ${names.join(', ')}.`);
  }

  private tools(): Tool[] {
    return [...this.known.values()].filter(this.keeps).map(this.adapt);
  }

  private get(name: string): Tool | undefined {
    const tool = this.known.get(name) ?? this.standIn?.(name);
    if (tool) return this.keeps(tool) ? this.adapt(tool) : undefined;
    return name === this.search.name ? this.search : undefined;
  }

  private findable(): Tool[] {
    const declared = new Set(this.journal.state.prefix?.tools.map(nameOf));
    return this.tools().filter((tool) => !declared.has(tool.name));
  }

  /** Logs each definition the first time that it is found. Gives the names that a result can refer to. */
  private load(names: string[]): string[] {
    const { foundTools, preferences } = this.journal.state;
    const defers = !modelInfo(preferences.model).noDeferral;
    const tools = this.findable()
      .filter(({ name }) => names.includes(name) && !foundTools.has(name))
      .map((tool) => ({ ...definitionOf(tool), ...(defers && { defer_loading: true }) }));
    if (tools.length > 0) this.journal.record({ type: 'toolsFound', tools });
    return defers ? names.filter((name) => foundTools.get(name)?.defer_loading) : [];
  }
}

function nameOf(tool: Anthropic.ToolUnion): string {
  return 'name' in tool ? tool.name : tool.type;
}
