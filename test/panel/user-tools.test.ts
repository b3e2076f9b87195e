import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { openPanel } from './page';

test('questions are a form, and the task list shows above the input', async () => {
  const options = [{ label: 'Red', description: 'Warm' }, { label: 'Blue' }];
  const asking = call('AskUserQuestion', {
    questions: [
      { question: 'Which colour?', options },
      { question: 'Which others?', options, multiSelect: true },
    ],
  });
  const listing = call('TodoWrite', {
    todos: [
      { content: 'Ask', status: 'completed' },
      { content: 'Paint', status: 'in_progress', activeForm: 'Painting' },
    ],
  });
  const { page, ask, button, shows, fake } = await openPanel({ script: [listing, asking, 'Thanks.'] });
  await ask();
  await page.getByRole('radio', { name: 'Blue' }).check();
  for (const name of ['Red', 'Blue']) await page.getByRole('checkbox', { name }).check();
  await page.getByRole('textbox', { name: 'Your own answer' }).last().fill('Green');
  await button('Answer').click();
  await shows('Thanks.');
  expect(fake.resultOf(asking).text).toBe('Which colour?\nAnswer: Blue\n\nWhich others?\nAnswer: Red, Blue, Green');

  const tasks = page.getByRole('region', { name: 'Tasks' });
  await tasks.getByRole('button', { name: 'Tasks: 1 of 2 Painting' }).click();
  expect(await tasks.getByRole('listitem').allTextContents()).toEqual(['Done: Ask', 'In progress: Paint']);
});

test('findings and files jump to the code, and Markdown previews in place', async () => {
  const findings = [{ file: 'a.js', line: 7, summary: 'Off by <b>one</b>', failure_scenario: 'An empty list' }];
  const calls = [
    call('ReportFindings', { findings }),
    call('SendUserFile', { files: ['report.md'], caption: 'For you' }),
    call('Artifact', { file_path: 'report.md' }),
  ];
  const { page, ask, button, shows, sent, at } = await openPanel({
    files: { 'report.md': '# The report' },
    script: [calls, 'Done.'],
  });
  await ask();
  await shows('Off by <b>one</b>');
  await button('a.js:7').click();
  await button('report.md').click();
  await eventually(() =>
    expect(sent('openFile')).toMatchObject([{ path: 'a.js', line: 7 }, { path: at('report.md') }]),
  );
  await button('Preview').click();
  await page.getByRole('heading', { name: 'The report' }).waitFor();
});
