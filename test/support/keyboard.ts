// A person with no mouse, and what axe finds. `root` is the panel's page or frame locator.
import axe from 'axe-core';
import { expect } from 'vitest';
import { eventually } from './agent';

export function useKeyboard(page, root = page) {
  const hasFocus = (target) => target.evaluate((element) => element.getRootNode().activeElement === element);
  /** The focus is somewhere in the panel, in sight, and marked. */
  const focusShows = () =>
    eventually(async () => expect(await root.locator('body').evaluate(describeFocus)).toMatchObject(SHOWN));
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
  }
  return {
    press,
    focusShows,
    async isOn(target) {
      await eventually(async () => expect(await hasFocus(target), String(target)).toBe(true));
      await focusShows();
    },
    /** Presses a key until the focus is on the target, which must be near. */
    async reach(target, key = 'Tab', most = 8) {
      await target.waitFor();
      await eventually(async () => expect(await target.isEnabled()).toBe(true));
      for (let presses = 0; !(await hasFocus(target)); presses++) {
        expect(presses, `presses of ${key} to ${target}`).toBeLessThan(most);
        await press(key);
        await focusShows();
      }
    },
  };
}

const SHOWN = { inSight: true, marked: true };

function describeFocus(body) {
  const { activeElement: active, defaultView: view } = body.ownerDocument;
  const { top, bottom } = active.getBoundingClientRect();
  const frame = (active.closest('.transcript') ?? body).getBoundingClientRect();
  const outlined = [active, active.shadowRoot?.activeElement].some(
    (part) => part && view.getComputedStyle(part).outlineStyle !== 'none',
  );
  return {
    on: active.outerHTML.slice(0, 100),
    inSight: bottom > frame.top && top < frame.bottom && active.checkVisibility({ opacityProperty: true }),
    // The input and the pickers colour their border instead.
    marked: active !== body && (outlined || active.matches(':is(.composer textarea, vscode-dropdown):focus-visible')),
  };
}

export async function seriousFindings(root, options = {}) {
  const body = root.locator('body');
  if (!(await body.evaluate(() => 'axe' in globalThis))) await body.evaluate(axe.source);
  const { violations } = await body.evaluate((_, options) => globalThis.axe.run(options), options);
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html.slice(0, 90)} ${any[0]?.message ?? ''}`));
}
