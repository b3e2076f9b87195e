import { expect } from 'vitest';
import { call, textOf } from '../../fake/server';
import { eventually, startAgent } from '../../support/agent';

/** The prompt is the key of the subagent's script. */
export const delegate = (prompt, more = {}) => call('Agent', { description: `Do ${prompt}`, prompt, ...more });

/** A step that answers only once `open` is called. */
export function held(step) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(() => opened.then(() => step), { open });
}

/** Requests of several agents interleave, so each has its own script: `main`, and one for each subagent's prompt. */
export function byAgent(scripts) {
  const owner = (body) =>
    textOf(body.system).includes('You are a subagent')
      ? body.messages[0].content.at(-1).text
      : body.tools?.length
        ? 'main'
        : 'aside';
  const otherwise = (body) => {
    const step = scripts[owner(body)]?.shift() ?? 'Done.';
    return typeof step === 'function' ? step(body) : step;
  };
  return { owner, fakeOptions: { otherwise } };
}

export async function startTeam(scripts, { commit = false, ...options } = {}) {
  const { owner, fakeOptions } = byAgent(scripts);
  const redline = await startAgent({ ...options, fakeOptions });
  if (commit) redline.commitAll();
  const requestsOf = (who) => redline.fake.requests.map(({ body }) => body).filter((body) => owner(body) === who);
  return {
    ...redline,
    requestsOf,
    /** All that an agent has been sent. */
    heardBy: (who) =>
      textOf(
        requestsOf(who)
          .at(-1)
          .messages.flatMap(({ content }) => content),
      ),
    result: (made) => redline.fake.resultOf(made).text,
    states: () => redline.items('agent').map(({ state }) => state),
    asked: (who, count = 1) => eventually(() => expect(requestsOf(who)).toHaveLength(count)),
    turnEnded: () => eventually(() => expect(redline.status().working).toBe(false)),
    async go(text?) {
      redline.send(text);
      await redline.idle();
    },
  };
}
