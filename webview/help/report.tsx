import './help.css';
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { ReportName, ReportRow } from '../../src/protocol/input';
import { send } from '../channel';
import { Button, Icon } from '../controls';
import { closeScreen } from '../screen';
import { ScreenFrame } from '../screen-frame';

const TITLES: Record<ReportName, string> = { doctor: 'Doctor', memory: 'Memory' };

export const report = signal<{ name: ReportName; rows: ReportRow[] }>();

export function Report({ name }: { name: ReportName }): JSX.Element {
  const ask = (): void => {
    report.value = undefined;
    send({ type: 'makeReport', name });
  };
  useLayoutEffect(ask, [name]);
  const rows = report.value?.name === name ? report.value.rows : undefined;
  return (
    <ScreenFrame name={TITLES[name]}>
      {rows ? (
        <>
          <ul class="report">
            {rows.map((row) => (
              <Row {...row} />
            ))}
          </ul>
          <Button onClick={ask}>Check again</Button>
        </>
      ) : (
        <div class="line faint">
          <Icon name="loading" spin />
          Checking…
        </div>
      )}
    </ScreenFrame>
  );
}

function Row({ level, title, detail, action }: ReportRow): JSX.Element {
  const act = (): void => {
    send(action!.command);
    if (action!.command.type === 'sendSuggestion') closeScreen();
  };
  return (
    <li class={`report-${level}`}>
      <Icon name={level} />
      <div>
        {level !== 'file' && <span class="unseen">{level}: </span>}
        <div>{title}</div>
        <p class="faint">{detail}</p>
      </div>
      {action && <Button onClick={act}>{action.label}</Button>}
    </li>
  );
}
