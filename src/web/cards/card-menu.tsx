import { Menu } from '@base-ui/react/menu';
import { Ellipsis, Pencil, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { visible } from '../../contract/visible.ts';
import { useSubmit } from '../session/use-submit.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Cancel, Modal } from '../ui/modal.tsx';
import { Problem } from '../ui/prose.tsx';

/** With a `warning`, the person is asked first. */
export type Verb = { name: string; icon: LucideIcon; warning?: string; run: () => Promise<unknown> };

type Rename = (title: string) => Promise<unknown>;

function RenameDialog({ title, rename, onClose }: { title: string; rename: Rename; onClose: () => void }) {
  const { error, submit } = useSubmit();
  const [draft, setDraft] = useState(title);
  return (
    <Modal title="Rename" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(() => rename(draft).then(onClose));
        }}
      >
        <input
          className="input"
          aria-label="Title"
          required
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          onFocus={({ target }) => target.select()}
        />
        <Problem text={error} />
        <div className="actions">
          <Cancel />
          <button className="button primary">Rename</button>
        </div>
      </form>
    </Modal>
  );
}

function ConfirmDialog({ title, verb, onClose }: { title: string; verb: Verb; onClose: () => void }) {
  function confirm() {
    onClose();
    void verb.run();
  }

  return (
    <Modal title={`${verb.name} “${visible(title)}”?`} onClose={onClose}>
      <p className="dim">{verb.warning}</p>
      <div className="actions">
        <Cancel />
        <button className="button primary" onClick={confirm}>
          {verb.name}
        </button>
      </div>
    </Modal>
  );
}

export function CardMenu({ title, rename, verbs }: { title: string; rename: Rename; verbs: (Verb | false)[] }) {
  const [asking, setAsking] = useState<Verb | 'rename'>();
  const close = () => setAsking(undefined);

  return (
    <>
      <Menu.Root>
        <Menu.Trigger render={<IconButton icon={Ellipsis} label="Card menu" />} />
        <Menu.Portal>
          <Menu.Positioner align="end" sideOffset={4}>
            <Menu.Popup className="popup panel">
              <Menu.Item className="option" onClick={() => setAsking('rename')}>
                <Pencil size={14} /> Rename
              </Menu.Item>
              {verbs
                .filter((verb) => verb !== false)
                .map((verb) => (
                  <Menu.Item
                    key={verb.name}
                    className="option"
                    onClick={() => (verb.warning ? setAsking(verb) : void verb.run())}
                  >
                    <verb.icon size={14} /> {verb.name}
                  </Menu.Item>
                ))}
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </Menu.Root>
      {asking === 'rename' ? (
        <RenameDialog title={title} rename={rename} onClose={close} />
      ) : (
        asking && <ConfirmDialog title={title} verb={asking} onClose={close} />
      )}
    </>
  );
}
