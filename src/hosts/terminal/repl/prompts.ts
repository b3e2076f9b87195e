import { shown } from '../../../protocol/changes';
import type { CommandOf } from '../../../protocol/commands';
import { MODE_LABELS } from '../../../protocol/modes';
import {
  awaitedChanges,
  PLAN_APPROVALS,
  type CallPrompt,
  type PlanPrompt,
  type QuestionsPrompt,
} from '../../../protocol/prompts';
import { counted, listed } from '../../../protocol/wording';
import { printable } from '../printable';
import { diffText } from './diffs';
import { markdown } from './markdown';
import type { Choice, Desk, Dialog } from './menu';
import { oneByOne, reviewDialog } from './review';
import { bold, faint, hanging, visible, wrapped, yellow } from './style';

/** The dialogs that come unasked. */
export class PromptDialogs {
  /** What has been answered so far of the prompt with this id. */
  private progress = { id: '', answers: [] as string[], ticked: new Set<string>() };

  constructor(private readonly desk: Desk) {}

  /** What holds up the turn. */
  waiting(): Dialog | undefined {
    const [prompt] = this.desk.view.status.prompts;
    if (prompt?.kind === 'call') return this.call(prompt);
    return prompt?.kind === 'plan' ? this.plan(prompt) : prompt && this.questions(prompt);
  }

  /** What is offered between turns, and can be put off with Esc. */
  offered(): Dialog[] {
    const { view, send } = this.desk;
    const { id, working, readOnly, untrusted } = view.status;
    if (working) return [];
    const takeOver = { label: 'Take over', choose: () => send({ type: 'takeOver' }) };
    if (readOnly)
      return [{ title: 'This conversation is open in another window or terminal.', key: id, choices: [takeOver] }];
    const fingerprints = untrusted.map(({ fingerprint }) => fingerprint);
    const trust = {
      body: untrusted
        .map(({ kind, file, text }) => `${bold(kind)} ${faint(`in ${visible(file)}`)}\n${hanging('  ', visible(text))}`)
        .join('\n'),
      title: 'Trust these settings of this folder? Redline works without them meanwhile.',
      key: fingerprints,
      choices: [{ label: 'Trust', choose: () => send({ type: 'trustFolder', fingerprints }) }],
    };
    return [reviewDialog(this.desk, 'pending') ?? [], untrusted.length > 0 ? trust : []].flat();
  }

  private call(prompt: CallPrompt): Dialog {
    const { desk } = this;
    const { id, tool, agent, subject, purpose, reason, remember, afterRefusal } = prompt;
    const { accepted, undecided } = awaitedChanges(prompt, [...desk.view.changes.values()]);
    const files = accepted.map(shown);
    const allow = (label: string, more: Partial<CommandOf<'answer'>> = {}): Choice => ({
      label,
      choose: () => desk.send({ type: 'answer', id, choice: 'allow', files, ...more }),
    });
    const deny = {
      label: afterRefusal ? 'Send back' : 'Deny',
      detail: desk.typed ? 'with what you typed as the reason' : undefined,
      choose: () => desk.send({ type: 'answer', id, choice: 'deny', reason: desk.takeTyped() || undefined }),
    };
    const accepting = files.length > 0 ? `Accept ${counted(files.length, 'file')} and ` : '';
    const lasting = (scope: 'conversation' | 'always', label: string, rules: string[]): Choice =>
      allow(accepting ? accepting + label.toLowerCase() : label, { remember: { scope, rules } });
    const usual = [
      allow(accepting ? `${accepting}run` : 'Allow'),
      ...(accepting ? [allow('Apply and keep going for this turn', { choice: 'allowAndKeepApplying' })] : []),
      deny,
      ...(remember ? [lasting('conversation', 'Allow in this conversation', remember.rules)] : []),
      ...(remember?.file ? [lasting('always', 'Allow always', remember.rules)] : []),
    ];
    const blocked = files.length === 0 && undecided.length > 0;
    const choices = blocked
      ? [deny]
      : afterRefusal
        ? [deny, allow(accepting ? `${accepting}run` : 'Run with what I kept')]
        : usual;
    const notes = [
      agent && `Asked by the agent ${agent}.`,
      purpose,
      reason,
      remember && !afterRefusal && `A lasting answer allows: ${remember.rules.join(', ')}`,
      afterRefusal && 'You rejected or altered an edit that Redline has yet to hear of.',
      undecided.length > 0 && `Decide on ${listed(undecided.map(({ label }) => label))} before this can run.`,
    ].flatMap((note) => (note ? faint(wrapped(visible(note), desk.width - 2)) : []));
    const asked = [yellow(visible(subject)), ...notes].join('\n');
    return {
      body: [...[...accepted, ...undecided].map(diffText), hanging(tool === 'Bash' ? '$ ' : '  ', asked)].join('\n\n'),
      title: tool === 'Bash' ? 'Run this command?' : `Use ${tool}?`,
      key: [id, files],
      choices: files.length + undecided.length > 0 ? [...choices, oneByOne(desk, 'pending')] : choices,
    };
  }

  private plan({ id, text, nextModes }: PlanPrompt): Dialog {
    const { desk } = this;
    const answer = (mode: CommandOf<'answerPlan'>['mode']) => (): unknown => {
      const comment = desk.takeTyped();
      return desk.send({ type: 'answerPlan', id, mode, comments: comment ? [{ text: comment }] : undefined });
    };
    const approvals = PLAN_APPROVALS.filter(([mode]) => nextModes.includes(mode));
    return {
      body: markdown(text, desk.width),
      title: 'Go ahead with this plan?',
      key: [id, nextModes],
      choices: [
        ...approvals.map(([mode, label]) => ({ label, detail: MODE_LABELS[mode].meaning, choose: answer(mode) })),
        { label: 'Keep planning', detail: 'What you typed goes along as a comment', choose: answer('plan') },
      ],
    };
  }

  private questions({ id, questions }: QuestionsPrompt): Dialog | undefined {
    const { desk } = this;
    if (this.progress.id !== id) this.progress = { id, answers: [], ticked: new Set() };
    const { answers, ticked } = this.progress;
    const current = questions[answers.length];
    if (!current) return undefined;
    const answer = (...parts: string[]): void => {
      const text = [...ticked, ...parts].filter(Boolean).join(', ');
      if (!text) return;
      answers.push(text);
      ticked.clear();
      if (answers.length === questions.length) void desk.send({ type: 'answerQuestions', id, answers });
    };
    const { question, options, multiSelect } = current;
    const choices = options.map(({ label }): Choice => {
      if (!multiSelect) return { label, choose: () => answer(label) };
      const choose = (): unknown => ticked.delete(label) || ticked.add(label);
      return { label: `[${ticked.has(label) ? 'x' : ' '}] ${label}`, stays: true, choose };
    });
    const explained = options.flatMap(({ label, description, preview }) =>
      description || preview
        ? `${bold(printable(label))}  ${printable([description, preview].filter(Boolean).join('\n'))}`
        : [],
    );
    return {
      body: wrapped(explained.join('\n'), desk.width),
      title: question,
      key: [id, answers.length],
      choices: [
        ...choices,
        { label: multiSelect ? 'Done' : 'Answer with what I typed', choose: () => answer(desk.takeTyped()) },
        { label: 'Skip', choose: () => desk.send({ type: 'answerQuestions', id }) },
      ],
    };
  }
}
