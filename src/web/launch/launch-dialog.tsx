import { useRef, useState, type SyntheticEvent } from 'react';
import type { Profile } from '../../contract/caller.ts';
import type { Output } from '../../contract/registry.ts';
import { useSession, useShortPath } from '../session/session.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Choice } from '../ui/choice.tsx';
import { Cancel, Modal } from '../ui/modal.tsx';
import { PROFILES } from '../ui/profiles.ts';
import { Problem } from '../ui/prose.tsx';
import { submitOnEnter } from '../ui/submit-on-enter.ts';
import { FolderField } from './folder-field.tsx';
import { chosenOptions, LaunchOptions } from './launch-options.tsx';
import { ProviderList, type Providers } from './providers.tsx';

/** What the dialog starts from: the recent folders, and perhaps a provider. */
export type LaunchStart = Output<'folder.recent'> & { provider?: string };

type Props = { start: LaunchStart; providers: Providers; onClose: () => void; onLaunched: (id: string) => void };

export function LaunchDialog({ start, providers, onClose, onLaunched }: Props) {
  const { call } = useSession();
  const short = useShortPath();
  const { busy, error, submit } = useSubmit();
  const recent = start.folders.map(({ path }) => short(path));
  const [providerId, setProviderId] = useState(start.provider);
  const [folder, setFolder] = useState(recent[0] ?? '');
  const [chosenProfile, setChosenProfile] = useState<Profile>();
  const [confirmed, setConfirmed] = useState(false);
  const [prompt, setPrompt] = useState('');
  const folderInput = useRef<HTMLInputElement>(null);
  const promptInput = useRef<HTMLTextAreaElement>(null);
  const launched = useRef(false);

  const provider = providers.installed.find(({ id }) => id === providerId) ?? providers.installed[0];
  if (!provider) {
    return (
      <Modal title="Install an agent CLI first" wide onClose={onClose}>
        <ProviderList providers={providers} />
        <div className="actions">
          <Cancel />
        </div>
      </Modal>
    );
  }

  const cwd = folder.trim().replace(/(?<=.)\/+$/, '');
  const lastUsed = start.folders[recent.indexOf(short(cwd))]?.profile;
  const profile = [chosenProfile, lastUsed, 'ask' as const, ...provider.profiles].find(
    (each) => each && provider.profiles.includes(each),
  );

  const launch = (event: SyntheticEvent<HTMLFormElement>) => {
    event.preventDefault();
    const options = chosenOptions(event.currentTarget);
    submit(async () => {
      const { id } = await call('agent.launch', {
        provider: provider.id,
        cwd,
        profile,
        confirm: confirmed,
        ...options,
        prompt: prompt.trim() || undefined,
      });
      launched.current = true;
      onLaunched(id);
      onClose();
    });
  };

  return (
    <Modal
      title="New agent"
      wide
      onClose={onClose}
      initialFocus={recent.length > 0 ? promptInput : folderInput}
      finalFocus={() => !launched.current}
    >
      <form onSubmit={launch}>
        <fieldset>
          <legend className="label">Agent</legend>
          <div className="choices">
            {providers.installed.map(({ id, name }) => (
              <Choice
                key={id}
                name="provider"
                label={name}
                checked={id === provider.id}
                onChange={() => setProviderId(id)}
              />
            ))}
          </div>
        </fieldset>
        <FolderField ref={folderInput} value={folder} recent={recent} onChange={setFolder} />
        <fieldset>
          <legend className="label">Profile</legend>
          <div className="choices">
            {provider.profiles.map((each) => (
              <Choice
                key={each}
                name="profile"
                label={PROFILES[each].name}
                hint={PROFILES[each].hint}
                checked={each === profile}
                onChange={() => setChosenProfile(each)}
              />
            ))}
          </div>
        </fieldset>
        {profile === 'unconfined' && (
          <label className="launch-confirm">
            <input
              type="checkbox"
              required
              checked={confirmed}
              onChange={({ target }) => setConfirmed(target.checked)}
            />
            I accept that it acts as me, with no sandbox and no prompts. Only the guard checks it, and a program can get
            past the guard.
          </label>
        )}
        <LaunchOptions provider={provider} cwd={cwd} />
        <label className="field">
          <span className="label">Prompt</span>
          <textarea
            ref={promptInput}
            className="input"
            rows={4}
            placeholder="What should it do? Leave this empty to type in its terminal."
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
            onKeyDown={submitOnEnter}
          />
        </label>
        <Problem text={error} />
        <div className="actions">
          <span className="launch-hint">Enter launches. Shift+Enter adds a line.</span>
          <Cancel />
          <button className="button primary" aria-disabled={busy}>
            {busy ? 'Launching…' : 'Launch'}
          </button>
        </div>
      </form>
    </Modal>
  );
}
