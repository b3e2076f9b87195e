import type { Denial } from '../../protocol/permissions';
import type { Entry } from '../../store/entries';

/** What auto mode's classifier may see of a conversation. It has no place for a tool's result. */
export type Deed = { user: string } | { tool: string; input: unknown };

const MAX_DENIALS = 20;
const MAX_BLOCKS_IN_A_ROW = 3;
const MAX_BLOCKS = 20;

/** The part of a conversation's state that permissions need, folded from the whole branch whatever was compacted. */
export class PermissionState {
  /** Replaced when it grows, so that it can key a cache. */
  rules: string[] = [];
  directories: string[] = [];
  /** Newest first. */
  denials: { denial: Denial; callKey: string }[] = [];
  readonly approvedRetries = new Set<string>();
  readonly deeds: Deed[] = [];
  private blocksInARow = 0;
  private blocks = 0;

  get autoPaused(): boolean {
    return this.blocksInARow >= MAX_BLOCKS_IN_A_ROW || this.blocks >= MAX_BLOCKS;
  }

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'user':
        this.deeds.push({ user: entry.message.text });
        break;
      case 'assistant':
        for (const block of entry.content)
          if (block.type === 'tool_use') this.deeds.push({ tool: block.name, input: block.input });
        break;
      case 'granted':
        this.rules = [...this.rules, ...(entry.rules ?? [])];
        this.directories = [...this.directories, ...(entry.directories ?? [])];
        break;
      case 'denied':
        this.denials = [entry, ...this.denialsBut(entry.callKey)].slice(0, MAX_DENIALS);
        break;
      case 'retryApproved':
        this.denials = this.denialsBut(entry.callKey);
        this.approvedRetries.add(entry.callKey);
        break;
      case 'retryUsed':
        this.approvedRetries.delete(entry.callKey);
        break;
      case 'turnEnded':
        this.approvedRetries.clear();
        break;
      case 'judged':
        this.blocksInARow = entry.blocked ? this.blocksInARow + 1 : 0;
        this.blocks += Number(entry.blocked);
        break;
      case 'autoResumed':
        this.blocksInARow = 0;
        if (this.blocks >= MAX_BLOCKS) this.blocks = 0;
        break;
      case 'mode':
        this.blocksInARow = this.blocks = 0;
        break;
    }
  }

  private denialsBut(callKey: string): PermissionState['denials'] {
    return this.denials.filter((earlier) => earlier.callKey !== callKey);
  }
}
