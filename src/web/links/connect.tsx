/** Connect AI: makes a link to paste into an agent anywhere, and ends the links there are. */
import './connect.css';
import { Dialog } from '@base-ui/react/dialog';
import { useState } from 'react';
import type { Profile } from '../../contract/caller.ts';
import type { Link } from '../../contract/link.ts';
import { visible } from '../../contract/visible.ts';
import { FolderField } from '../launch/folder-field.tsx';
import { useProject } from '../launch/use-project.ts';
import { useSession } from '../session/session.ts';
import { useLoaded } from '../session/use-loaded.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Choice } from '../ui/choice.tsx';
import { Command } from '../ui/command.tsx';
import { Modal } from '../ui/modal.tsx';
import { PROFILES } from '../ui/profiles.ts';
import { Problem } from '../ui/prose.tsx';

const OFFERED: Profile[] = ['plan', 'ask', 'auto'];
const LIFE_HOURS = { 'An hour': 1, 'A day': 24, 'A week': 168, 'A month': 720 };

function Row({ link, onRevoked }: { link: Link; onRevoked: () => void }) {
  const { attempt } = useSession();
  const { id, name, profile, relay, expiresAt, problem } = link;
  const ends = expiresAt && new Date(expiresAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const facts = [
    PROFILES[profile].name,
    relay ? new URL(relay).host : 'this computer',
    problem ?? (ends && `until ${ends}`),
  ];
  return (
    <li>
      <span className="truncate">{visible(name)}</span>
      <span className="dim truncate">{facts.filter(Boolean).join(' · ')}</span>
      <button
        className="button"
        aria-label={`Revoke ${name}`}
        onClick={() => void attempt('link.revoke', { id }).then(onRevoked)}
      >
        Revoke
      </button>
    </li>
  );
}

function NewLink({ lastHub, onMade }: { lastHub?: string; onMade: (made: { id: string; paste?: string }) => void }) {
  const { call } = useSession();
  const { busy, error, submit } = useSubmit();
  const project = useProject();
  const cwd = project.value;

  function create(form: FormData) {
    const field = (name: string) => (form.get(name) as string).trim();
    return call('link.create', {
      name: field('name'),
      relay: field('hub'),
      hubKey: field('key') || undefined,
      cwd,
      profile: field('profile') as Profile,
      expiresInHours: Number(field('hours')),
    }).then(onMade);
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit(() => create(new FormData(event.currentTarget)));
      }}
    >
      <p className="dim">
        Let an agent anywhere work here, through a hub that you run with <code>skerry hub</code>. Whoever runs the hub
        can read its calls.
      </p>
      <div className="connect-pair">
        <label className="field">
          <span className="label">Name</span>
          <input className="input" name="name" placeholder="Shown when it asks" required />
        </label>
        <label className="field">
          <span className="label">Lasts</span>
          <select className="input" name="hours" defaultValue={LIFE_HOURS['A week']}>
            {Object.entries(LIFE_HOURS).map(([name, hours]) => (
              <option key={hours} value={hours}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label className="field">
          <span className="label">Hub</span>
          <input
            className="input"
            name="hub"
            type="url"
            placeholder="https://hub.example.com"
            defaultValue={lastHub}
            required
          />
        </label>
        <label className="field">
          <span className="label">Hub key</span>
          <input className="input" name="key" type="password" placeholder="Only the first time" autoComplete="off" />
        </label>
      </div>
      <FolderField {...project} />
      <fieldset className="choices" aria-label="Profile">
        {OFFERED.map((each) => (
          <Choice
            key={each}
            name="profile"
            value={each}
            label={PROFILES[each].name}
            hint={PROFILES[each].hint}
            defaultChecked={each === 'ask'}
          />
        ))}
      </fieldset>
      <Problem text={error} />
      <button className="button primary" aria-disabled={busy}>
        Make a link
      </button>
    </form>
  );
}

export function Connect() {
  const [made, setMade] = useState<{ id: string; paste?: string }>();
  const [revoked, setRevoked] = useState('');
  const { output, error } = useLoaded('link.list', {}, `${made?.id} ${revoked}`);
  const links = output?.links ?? [];

  function onRevoked(id: string) {
    setRevoked(id);
    if (id === made?.id) setMade(undefined);
  }

  return (
    <div className="connect">
      {made?.paste ? (
        <>
          <p className="dim">Paste this into the agent. It is shown once, and whoever has it can use it.</p>
          <Command text={made.paste} />
          <button className="button" onClick={() => setMade(undefined)}>
            Make another
          </button>
        </>
      ) : (
        <NewLink lastHub={links.findLast(({ relay }) => relay)?.relay} onMade={setMade} />
      )}
      <Problem text={error} />
      <ul aria-label="Links">
        {links.map((link) => (
          <Row key={link.id} link={link} onRevoked={() => onRevoked(link.id)} />
        ))}
      </ul>
    </div>
  );
}

export const ConnectDialog = ({ onClose }: { onClose: () => void }) => (
  <Modal title="Connect AI" wide onClose={onClose}>
    <Connect />
    <div className="actions">
      <Dialog.Close className="button">Close</Dialog.Close>
    </div>
  </Modal>
);
