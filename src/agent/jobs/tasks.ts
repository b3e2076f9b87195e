// What TaskOutput and TaskStop work on.
import { tagged } from '../../context/tags';
import type { BackgroundTask } from '../../tools/background';
import type { Job } from '../../workspace/job';
import { atMost } from '../../workspace/waiting';
import type { Journal } from '../journal';

export function commandTask(job: Job): BackgroundTask {
  const report = async (waiting: Promise<unknown>): Promise<string> => {
    job.awaitedBy++;
    await waiting.finally(() => job.awaitedBy--);
    const state = job.isRunning ? 'still running' : (job.trouble ?? 'finished');
    return `${job.takeOutput() || '[no new output]'}\n[${state}]`;
  };
  return {
    read: (waitMs, signal) => report(atMost(waitMs, job.ended, signal)),
    stop() {
      job.stop('stopped');
      return report(job.ended);
    },
  };
}

export function agentTask(name: string, journal: Journal, stop: (name: string) => void): BackgroundTask {
  const isRunning = (): boolean => journal.view.status.runningAgents.includes(journal.state.agents.get(name)!.item.id);
  return {
    async read(waitMs, signal) {
      const { promise: ended, resolve } = Promise.withResolvers<void>();
      const unsubscribe = journal.onEntry(() => !isRunning() && resolve());
      await atMost(isRunning() ? waitMs : 0, ended, signal).finally(unsubscribe);
      if (isRunning()) return '[still running]';
      const { text, state } = journal.state.agents.get(name)!.item;
      return tagged('agent-report', text, { from: name, state: state === 'running' ? 'stopped' : state });
    },
    stop() {
      const answer = isRunning() ? `${name} is stopping.` : `${name} has ended already.`;
      stop(name);
      return Promise.resolve(answer);
    },
  };
}
