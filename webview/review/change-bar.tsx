import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { shown, verbsFor, type FileChange } from '../../src/protocol/changes';
import { counted } from '../../src/protocol/wording';
import { hasEditor, send } from '../channel';
import { EditorLink } from '../editor-link';
import { Button, Chevron, Icon, IconButton, Note, Twistie } from '../controls';
import { changes, needsInput, readOnly, status, working } from '../state';
import { decide } from './decisions';
import { Counts, FileLabel } from './file-label';

const takingStock = computed(() => status.value?.takingStock);

export function ChangeBars(): JSX.Element {
  const { pending, trial, applied } = Object.groupBy(changes.value, ({ stage, onTrial }) =>
    onTrial ? 'trial' : stage,
  );
  return (
    <>
      {applied && <ChangeBar name="Applied changes" heading="Applied" files={applied} />}
      {trial && <ChangeBar name="Changes on trial" heading="Trying" files={trial} />}
      {pending && (
        <ChangeBar name="Pending changes" heading={working.value ? 'To review' : 'Not applied yet'} files={pending} />
      )}
    </>
  );
}

function ChangeBar({ name, heading, files }: { name: string; heading: string; files: FileChange[] }): JSX.Element {
  const [open, setOpen] = useState(false);
  const { stage } = files[0]!;
  const verbs = verbsFor(files[0]!);
  const ownClicks = files.filter((file) => file.ownClickReason).length;
  const otherBranch = files.find((file) => file.otherBranch)?.otherBranch;
  const cannotAccept = readOnly.value || ownClicks === files.length;
  return (
    <section class="card change-bar" aria-label={name}>
      <div class="change-head">
        <Twistie open={open} onToggle={setOpen}>
          {/* Otherwise a click on Accept would seem to have missed. */}
          {stage === 'pending' && takingStock.value ? <Icon name="loading" spin /> : <Chevron open={open} />}
          <span class="clipped">
            {heading}: {counted(files.length, 'file')}
          </span>{' '}
          <Counts diffs={files} />
        </Twistie>
        <div class="actions">
          {hasEditor && (
            <IconButton
              icon="diff-multiple"
              label="Review all in the editor"
              onClick={() => send({ type: 'openDiff', stage })}
            />
          )}
          {stage === 'pending' && (
            <Button
              look="quiet"
              title="Write the files now, and keep them under review"
              disabled={cannotAccept}
              onClick={() => send({ type: 'tryChanges', files: files.map(shown) })}
            >
              Try it
            </Button>
          )}
          <Button
            look={needsInput.value ? 'secondary' : 'primary'}
            disabled={cannotAccept}
            onClick={() => decide('accept', files, { all: true })}
          >
            {verbs.accept} all
          </Button>
          <Button disabled={readOnly.value} onClick={() => decide('reject', files, { all: true })}>
            {verbs.reject} all
          </Button>
        </div>
      </div>
      {otherBranch && (
        <Note level="warning" icon="git-branch">
          Made on the branch {otherBranch}.
        </Note>
      )}
      {ownClicks > 0 && (
        <Note level="warning" icon="shield">
          {counted(ownClicks, 'file needs', 'files need')} a separate decision.
        </Note>
      )}
      {open && (
        <ul class="file-list">
          {files.map((file) => (
            <li key={file.path}>
              <EditorLink class="list-row" opens={{ type: 'openDiff', stage, path: file.path }}>
                <Icon name={file.stale.length > 0 ? 'warning' : file.ownClickReason ? 'shield' : 'file'} />
                <FileLabel diff={file} />
              </EditorLink>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
