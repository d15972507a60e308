import { useState, type SyntheticEvent } from 'react';
import type { Output } from '../../contract/registry.ts';
import { useSession, useWorkspace } from '../session/session.ts';

/** Proposes a desktop profile, which the person trims and then saves. */
export function ProfileFinder() {
  const { attempt } = useSession();
  const profiles = useWorkspace(({ settings }) => settings.desktopProfiles);
  const [proposal, setProposal] = useState<Output<'desktop.discover'>>();

  function save(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault();
    const value = { ...profiles, [proposal?.name ?? '']: new FormData(event.currentTarget).getAll('path') };
    void attempt('settings.set', { key: 'desktopProfiles', value }).then((saved) => saved && setProposal(undefined));
  }

  return (
    <>
      <div className="setting">
        <div>
          Propose a profile
          <small>From the settings of well-known programs in your home. Nothing is copied yet</small>
        </div>
        <button className="button" onClick={() => void attempt('desktop.discover', {}).then(setProposal)}>
          Find my settings
        </button>
      </div>
      {proposal && (
        <form className="profile-proposal" aria-label="Proposed profile" onSubmit={save}>
          {proposal.found.map(({ program, path, problem }) => (
            <label key={path}>
              <input type="checkbox" name="path" value={path} defaultChecked={!problem} /> <code>~/{path}</code>{' '}
              <span className="dim">· {problem ?? program}</span>
            </label>
          ))}
          {proposal.found.length > 0 ? (
            <button className="button primary">Save as “{proposal.name}”</button>
          ) : (
            <p className="dim">Nothing was found to propose.</p>
          )}
        </form>
      )}
    </>
  );
}
