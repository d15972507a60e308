import { StickyNote } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { briefDetail } from '../../contract/narration.ts';
import { visible } from '../../contract/visible.ts';
import { isNarrow, useDesk } from '../canvas/desk.ts';
import { useShown, type Providers } from '../launch/providers.tsx';
import { PluginFrame, useSurfaces } from '../plugins/frame.tsx';
import { useWorkspace } from '../session/session.ts';
import { Mark } from '../ui/mark.tsx';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { Limits } from './limits.tsx';
import { Picture } from './picture.tsx';
import { useNow } from './use-now.ts';

/** Other changes of status leave the order alone, or the list would never hold still. */
function rank({ status, running }: Agent) {
  if (status === 'needs-you') return 0;
  return running ? 1 : 2;
}

function Agents() {
  const { panels, turnTo } = useDesk();
  const agents = useWorkspace((workspace) => workspace.agents.toSorted((a, b) => rank(a) - rank(b)));

  function visit(id: string) {
    if (isNarrow()) panels.setState({ home: 'folded' });
    turnTo(id, 'visited');
  }

  return (
    <>
      <h2 className="label">Agents</h2>
      {agents.length === 0 && <p className="dim">None yet. Those you start are listed here.</p>}
      <ul>
        {agents.map(({ id, provider, title, status, detail, cwd }) => (
          <li key={id}>
            <button
              className="home-row"
              title={visible([title, briefDetail({ detail, cwd })].filter(Boolean).join('\n'))}
              onClick={() => visit(id)}
            >
              <Mark of={provider} />
              <span className="truncate">{visible(title)}</span>
              <Status look={AGENT_LOOKS[status]} />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function Time() {
  return <time>{new Date(useNow()).toLocaleTimeString([], { timeStyle: 'short' })}</time>;
}

function Clock() {
  return (
    <>
      <Time />
      <p className="dim">
        {new Date(useNow()).toLocaleDateString([], { weekday: 'short', day: 'numeric', month: 'long' })}
      </p>
    </>
  );
}

function Launcher({ providers }: { providers: Providers }) {
  const { newAgent, newTerminal, newNote } = useDesk();
  const starters = [
    ...useShown(providers).map(({ id, name }) => ({ name, mark: <Mark of={id} />, start: () => newAgent(id) })),
    { name: 'Terminal', mark: <Mark of="terminal" />, start: () => newTerminal() },
    {
      name: 'Note',
      mark: (
        <span className="mark">
          <StickyNote />
        </span>
      ),
      start: () => newNote(),
    },
  ];
  return (
    <>
      <h2 className="label">Start</h2>
      <ul>
        {starters.map(({ name, mark, start }) => (
          <li key={name}>
            <button className="home-row" onClick={() => void start()}>
              {mark} <span className="truncate">{name}</span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

const ShownLimits = ({ providers }: { providers: Providers }) => (
  <Limits providers={providers} shown={useShown(providers)} />
);

/** `columns` is the width that it is added with. */
type Offer = { name: string; columns: number; Body: ComponentType<{ providers: Providers; kind: string }> };

const BUILT_IN: Record<string, Offer> = {
  agents: { name: 'Agents', columns: 2, Body: Agents },
  limits: { name: 'Limits', columns: 2, Body: ShownLimits },
  clock: { name: 'Clock', columns: 1, Body: Clock },
  launcher: { name: 'Launcher', columns: 2, Body: Launcher },
  picture: { name: 'Picture', columns: 1, Body: Picture },
};

const OfPlugin = ({ kind }: { kind: string }) => <PluginFrame name={kind} />;

/** Every widget that Home can have now, by its kind. */
export function useWidgets(): Record<string, Offer> {
  const added = useSurfaces('home').map(
    ({ name, title }) => [name, { name: title, columns: 2, Body: OfPlugin }] as const,
  );
  return { ...BUILT_IN, ...Object.fromEntries(added) };
}
