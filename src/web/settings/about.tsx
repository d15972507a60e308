import { useEffect, useState } from 'react';
import type { Output } from '../../contract/registry.ts';
import { useSession, useShortPath } from '../session/session.ts';
import { Command } from '../ui/command.tsx';
import logo from '../ui/logo.svg';

export function About() {
  const { attempt } = useSession();
  const short = useShortPath();
  const [status, setStatus] = useState<Output<'daemon.status'>>();
  useEffect(() => void attempt('daemon.status', {}).then(setStatus), [attempt]);

  const facts = status && {
    Version: status.version,
    Address: status.url,
    'Data folder': short(status.home),
    'Running since': new Date(status.startedAt).toLocaleString(),
  };

  return (
    <div className="about">
      <header>
        <img src={logo} alt="" width={48} height={48} />
        <div>
          <h3>Skerry</h3>
          <p className="dim">One workspace where a person and their AI agents share a computer.</p>
        </div>
      </header>
      <dl>
        {Object.entries(facts ?? {}).map(([name, value]) => (
          <div key={name} className="setting">
            <dt className="dim">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p>
        Terminals and agents run on when this page closes. Skerry holds no model and reads no provider’s credentials. An
        agent outside a sandbox runs as you, and can reach whatever you can.
      </p>
      <div className="field">
        <span className="label">To check the installation and find the logs</span>
        <Command text="skerry doctor" />
      </div>
      <p className="dim">
        Free software under the MIT licence, built with{' '}
        <a href="/licenses.md" download>
          open-source libraries
        </a>
        .
      </p>
    </div>
  );
}
