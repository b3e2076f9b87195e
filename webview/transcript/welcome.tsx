import type { JSX } from 'preact';
import { send } from '../channel';
import { Button, Icon } from '../controls';
import { changes } from '../state';

export function Welcome(): JSX.Element | null {
  if (changes.value.length > 0) return null;
  return (
    <div class="welcome">
      <Icon name="diff-multiple" />
      <h2>Work with Redline</h2>
      <p>Ask about your code, or describe a change. Edits come to you as diffs to review.</p>
    </div>
  );
}

export function Connect(): JSX.Element {
  return (
    <div class="welcome">
      <Icon name="key" />
      <h2>Connect to Claude</h2>
      <p>
        Use an Anthropic API key, which you can create in the Claude Console. It is kept in VS Code’s secret storage.
      </p>
      <p>A Claude subscription (Pro or Max) is not an API key. API use is billed separately.</p>
      <Button look="primary" onClick={() => send({ type: 'connect' })}>
        Enter API key
      </Button>
      <Button look="quiet" onClick={() => send({ type: 'openLink', url: 'https://platform.claude.com/settings/keys' })}>
        Open the Claude Console
      </Button>
      <p>
        Or use a model that you already have: GitHub Copilot, Ollama, LM Studio, OpenRouter or your company’s cloud.
      </p>
      <Button onClick={() => send({ type: 'connect', chooseProvider: true })}>Choose another provider</Button>
    </div>
  );
}
