import type { ComponentChildren, JSX } from 'preact';
import { figure } from '../../src/protocol/figures';
import { MAX_SCANNED_FILE_MB, type RewindFile, type RewindPreview, type RewindScope } from '../../src/protocol/rewind';
import { counted } from '../../src/protocol/wording';
import { hasEditor, send } from '../channel';
import { draft } from '../composer/draft';
import { Button, Icon, Note } from '../controls';
import { itemSignal } from '../state';
import { follow } from '../transcript/scrolling';
import { VisibleText } from '../visible-text';

const ACTIONS = {
  revert: { icon: 'diff-modified', words: 'change back' },
  restore: { icon: 'diff-added', words: 'bring back' },
  delete: { icon: 'diff-removed', words: 'delete' },
  none: { icon: 'file', words: 'leave' },
};

export function Preview({ preview }: { preview: RewindPreview }): JSX.Element {
  const { messageId, files, fileCount, pending, commands, gaps } = preview;
  const hasFiles = fileCount + pending.length > 0;
  const button = (scope: RewindScope, label: string, look?: 'primary'): JSX.Element => {
    const rewind = (): void => {
      send({ type: 'rewind', messageId, scope });
      follow();
      draft.focus();
    };
    return (
      <Button look={look} onClick={rewind}>
        {label}
      </Button>
    );
  };
  return (
    <>
      <div class="rewind-body">
        <blockquote class="said">{itemSignal(messageId).value?.text}</blockquote>
        {!hasFiles && <p class="faint">No recorded change to a file is left to take back.</p>}
        <Group name="Files" count={fileCount}>
          {files.map((file) => (
            <FileRow key={file.path} file={file} />
          ))}
          {fileCount > files.length && <li class="faint">and {counted(fileCount - files.length, 'more file')}</li>}
        </Group>
        <Group name="Pending changes" count={pending.length}>
          {pending.map((label) => (
            <li key={label} class="line" title={label}>
              <Icon name="file" />
              <span class="clipped">{label}</span>
            </li>
          ))}
        </Group>
        <Group name="Commands that ran" count={commands.length}>
          {commands.map((command) => (
            <li key={command} class="line" title={command}>
              <Icon name="terminal" />
              <span class="clipped rewind-command">{command}</span>
            </li>
          ))}
        </Group>
        {gaps.map((gap) => (
          <Note key={gap} level="warning">
            {gap}
          </Note>
        ))}
        {commands.length > 0 && (
          <Note>
            Not undone: what commands did outside the workspace, to git itself, to git-ignored files, to installed
            packages, or to files over {MAX_SCANNED_FILE_MB} MB.
          </Note>
        )}
      </div>
      <div class="actions">
        {hasFiles && button('both', 'Rewind files and conversation', 'primary')}
        {hasFiles && button('files', 'Files only')}
        {hasFiles ? button('conversation', 'Conversation only') : button('both', 'Rewind conversation', 'primary')}
      </div>
    </>
  );
}

function Group(props: { name: string; count: number; children: ComponentChildren }): JSX.Element | null {
  if (props.count === 0) return null;
  return (
    <div>
      <h3>
        {props.name} <span class="faint">{figure(props.count)}</span>
      </h3>
      <ul aria-label={props.name}>{props.children}</ul>
    </div>
  );
}

function FileRow({ file: { path, label, action, left, line } }: { file: RewindFile }): JSX.Element {
  const { icon, words } = ACTIONS[action ?? 'none'];
  return (
    <li>
      <button
        class="plain list-row"
        title={label}
        onClick={() => hasEditor && action !== 'restore' && send({ type: 'openFile', path, line })}
      >
        <Icon name={icon} />
        <span class="clipped">
          <VisibleText text={label} />
        </span>{' '}
        <span class="faint rewind-action">{words}</span>
      </button>
      {left && <Note level="warning">{left}</Note>}
    </li>
  );
}
