import './prompts.css';
import type { JSX } from 'preact';
import type { Prompt } from '../../src/protocol/prompts';
import { status } from '../state';
import { CallCard } from './call-card';
import { PlanCard } from './plan-card';
import { QuestionsCard } from './questions-card';

export function Prompts(): JSX.Element {
  return <>{status.value?.prompts.map(cardOf)}</>;
}

function cardOf(prompt: Prompt): JSX.Element {
  switch (prompt.kind) {
    case 'call':
      return <CallCard key={prompt.id} prompt={prompt} />;
    case 'questions':
      return <QuestionsCard key={prompt.id} prompt={prompt} />;
    case 'plan':
      return <PlanCard key={prompt.id} prompt={prompt} />;
  }
}
