import { useEffect, useState } from 'react';
import type { Output } from '../../contract/registry.ts';
import { useSession, useShortPath } from '../session/session.ts';
import { Command } from '../ui/command.tsx';
import logo from '../ui/logo.svg';

const ANSWERS = {
  'What happens when I close this page?':
    'Terminals and agents run on, as they do when Skerry restarts. After a reboot, agents continue their conversations.',
  'What can an agent reach?':
    'Outside a sandbox it runs as you, and can reach whatever you can; the guard only prevents accidents. Each card says which applies.',
  'How does Skerry know an agent’s status?':
    'From the hooks or the protocol of its CLI, never from its screen. They are set for each launch, and the CLI’s own settings are left alone.',
  'What leaves this machine?':
    'Skerry holds no model, reads no provider’s credentials, and sends nothing unless you set that up. Each agent CLI talks to its own provider.',
  'What is kept?':
    'Terminals’ history, agents’ records, the browser’s sign-ins, desktops’ screenshots and the activity record, all in the data folder.',
  'What can a plugin do?':
    'Only what it lists, once you enable it. Its native code runs only after you trust it, and until any of its files changes.',
};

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
      <section aria-label="Questions">
        {Object.entries(ANSWERS).map(([question, answer]) => (
          <details key={question}>
            <summary>{question}</summary>
            <p className="dim">{answer}</p>
          </details>
        ))}
      </section>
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
