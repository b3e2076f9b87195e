import fs from 'node:fs';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { inRoot } from '../../../scripts/lib/run.js';
import { launchEditor } from './launch';
import { PATIENCE_MS } from './workbench';

export const eventually = (check) => vi.waitFor(check, { timeout: PATIENCE_MS, interval: 50 });

/**
 * An editor with the VSIX installed, for one test; the options are `launchEditor`'s. A failed test leaves a screenshot
 * and the extension host's log in .cache/failures.
 */
export async function startEditor(options = {}) {
  const editor = await launchEditor(inject('editorTools'), options);
  onTestFinished(async ({ task }) => {
    try {
      if (task.result?.state === 'fail') {
        const name = inRoot('.cache/failures', task.name.replace(/\W+/g, '-').slice(0, 80));
        await editor.screenshot(`${name}.png`);
        fs.writeFileSync(`${name}.log`, editor.hostLog());
        console.error(`The window at the failure: ${name}.png`);
      }
    } finally {
      await editor.close();
    }
    expect(editor.fake.rejections).toEqual([]);
  });
  return editor;
}
