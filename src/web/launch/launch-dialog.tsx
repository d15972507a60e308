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
import { chosenEnvironment, useRemotePlaces, WhereField, type Where } from './where-field.tsx';

/** What the dialog starts from: the recent folders, and perhaps a provider. */
export type LaunchStart = Output<'folder.list'> & { provider?: string };

type Props = { start: LaunchStart; providers: Providers; onClose: () => void; onLaunched: (id: string) => void };

export function LaunchDialog({ start, providers, onClose, onLaunched }: Props) {
  const { call } = useSession();
  const short = useShortPath();
  const { busy, error, submit } = useSubmit();
  const recent = start.folders.map(({ path }) => short(path));
  const [providerId, setProviderId] = useState(start.provider);
  /** While one prompt is to be tried on several providers: which. */
  const [rivals, setRivals] = useState<string[]>();
  const [chosenWhere, setWhere] = useState<Where>('local');
  const [folder, setFolder] = useState(recent[0] ?? '');
  const [chosenProfile, setChosenProfile] = useState<Profile>();
  const [confirmed, setConfirmed] = useState(false);
  const [prompt, setPrompt] = useState('');
  const folderInput = useRef<HTMLInputElement>(null);
  const promptInput = useRef<HTMLTextAreaElement>(null);
  const launched = useRef(false);

  const where = rivals ? 'worktree' : chosenWhere;
  const isRemote = useRemotePlaces().includes(where);

  // Another machine has CLIs of its own, and says so if it lacks the chosen one.
  const offered = [...providers.installed, ...(providers.all ?? []).filter(({ path }) => isRemote && !path)];
  const provider = offered.find(({ id }) => id === providerId) ?? offered[0];
  if (!provider) {
    return (
      <Modal title="Install an agent CLI first" wide onClose={onClose}>
        <ProviderList providers={providers} />
        <div className="actions">
          <button className="button" onClick={() => setWhere('ssh')}>
            Use one on another machine
          </button>
          <Cancel />
        </div>
      </Modal>
    );
  }

  const cwd = folder.trim().replace(/(?<=.)\/+$/, '');
  const lastUsed = start.folders[recent.indexOf(short(cwd))]?.profile;
  const chosen = offered.filter(({ id }) => (rivals ?? [provider.id]).includes(id));
  const profiles = (chosen[0] ?? provider).profiles.filter(
    (each) => chosen.every((other) => other.profiles.includes(each)) && !(each === 'auto' && isRemote),
  );
  const profile = [chosenProfile, lastUsed, 'ask' as const, ...profiles].find(
    (each) => each && profiles.includes(each),
  );

  function choose(id: string) {
    if (rivals) setRivals(rivals.includes(id) ? rivals.filter((each) => each !== id) : [...rivals, id]);
    else setProviderId(id);
  }

  const launch = (event: SyntheticEvent<HTMLFormElement>) => {
    event.preventDefault();
    const options = chosenOptions(event.currentTarget);
    const environment = chosenEnvironment(event.currentTarget, where);
    const common = { cwd, profile, confirm: confirmed };
    const base = 'base' in environment ? environment.base : undefined;
    submit(async () => {
      if (rivals && rivals.length < 2) throw new Error('Choose at least two agents to compare.');
      const [first] = rivals
        ? (await call('trial.start', { ...common, providers: rivals, base, prompt })).agents
        : [
            await call('agent.launch', {
              ...common,
              ...options,
              provider: provider.id,
              environment,
              prompt: prompt.trim() || undefined,
            }),
          ];
      launched.current = true;
      if (first) onLaunched(first.id);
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
        <fieldset className="launch-agents" aria-label="Agent">
          <legend className="label">
            Agent
            {providers.installed.length > 1 && provider.path && (
              <label>
                <input
                  type="checkbox"
                  checked={rivals !== undefined}
                  onChange={() => setRivals(rivals ? undefined : [provider.id])}
                />
                Try several and compare
              </label>
            )}
          </legend>
          <div className="choices">
            {offered.map(({ id, name }) => (
              <Choice
                key={id}
                name="provider"
                label={name}
                type={rivals ? 'checkbox' : 'radio'}
                checked={chosen.some((each) => each.id === id)}
                onChange={() => choose(id)}
              />
            ))}
          </div>
          {!provider.path && <p className="dim">This machine lacks {provider.name}, so the other must have it.</p>}
        </fieldset>
        <FolderField ref={folderInput} value={folder} recent={recent} onChange={setFolder} />
        <WhereField where={where} isTrial={rivals !== undefined} onChange={setWhere} />
        <fieldset>
          <legend className="label">Profile</legend>
          <div className="choices">
            {profiles.map((each) => (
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
        {!rivals && <LaunchOptions provider={provider} cwd={cwd} isHere={where === 'local'} />}
        <label className="field">
          <span className="label">Prompt</span>
          <textarea
            ref={promptInput}
            className="input"
            rows={4}
            required={rivals !== undefined}
            placeholder="What should it do? Leave this empty to type in its terminal."
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
            onKeyDown={submitOnEnter}
          />
        </label>
        <div className="actions">
          <Problem text={error} />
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
