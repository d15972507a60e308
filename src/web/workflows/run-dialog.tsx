import './run.css';
import { useRef, useState } from 'react';
import { messageOf } from '../../contract/errors.ts';
import { visible } from '../../contract/visible.ts';
import { FolderField } from '../launch/folder-field.tsx';
import { useProject } from '../launch/use-project.ts';
import { useSession } from '../session/session.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Cancel, Modal } from '../ui/modal.tsx';
import { Problem } from '../ui/prose.tsx';

function parseArgs(text: string): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new Error(`The arguments are not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}

export function RunDialog({ onClose, onBegun }: { onClose: () => void; onBegun: (id: string) => void }) {
  const { call } = useSession();
  const { busy, error, submit } = useSubmit();
  const project = useProject();
  const [plan, setPlan] = useState<string>();
  const hasBegun = useRef(false);
  const cwd = project.value;

  async function run(form: FormData) {
    const field = (name: string) => (form.get(name) as string).trim();
    const file = /^[~/]/.test(field('file')) ? field('file') : `${cwd}/${field('file')}`;
    const dryRun = form.has('dry');
    setPlan(undefined);
    const { id, view } = await call('workflow.run', { file, cwd, args: parseArgs(field('args')), dryRun });
    if (dryRun) return setPlan(view);
    hasBegun.current = true;
    onClose();
    return onBegun(id);
  }

  return (
    <Modal title="Run a workflow" wide onClose={onClose} finalFocus={() => !hasBegun.current}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget, event.nativeEvent.submitter);
          submit(() => run(form));
        }}
      >
        <label className="field">
          <span className="label">Script</span>
          <input className="input mono" name="file" placeholder="review.js, in the folder below" required />
        </label>
        <FolderField {...project} />
        <label className="field">
          <span className="label">Arguments, as JSON</span>
          <input className="input mono" name="args" placeholder="None" spellCheck={false} />
        </label>
        {plan && <output className="run-plan mono">{visible(plan)}</output>}
        <Problem text={error} />
        <div className="actions">
          <Cancel />
          {/* It comes first, so Enter spends nothing. */}
          <button className="button" name="dry" aria-disabled={busy}>
            Show the plan
          </button>
          <button className="button primary" aria-disabled={busy}>
            Run
          </button>
        </div>
      </form>
    </Modal>
  );
}
