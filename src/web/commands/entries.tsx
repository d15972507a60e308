/** What the palette lists: cards, commands, and lines that a search found. */
import { Frame, MessageSquare, StickyNote, TextSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Workspace } from '../../client/mirror.ts';
import type { Card } from '../../contract/card.ts';
import { pluginName } from '../../contract/permissions.ts';
import { agentOfDiffCard } from '../../contract/review-card.ts';
import { visible } from '../../contract/visible.ts';
import type { Desk } from '../canvas/desk.ts';
import { headingOf } from '../cards/note-card.tsx';
import { placeOf } from '../chat/place.ts';
import type { Providers } from '../launch/providers.tsx';
import { byId } from '../session/session.ts';
import { Mark } from '../ui/mark.tsx';
import { AGENT_LOOKS, Status, terminalLook } from '../ui/status.tsx';
import type { Matches } from './search.ts';
import { Shortcut, type Bindings } from './shortcuts.tsx';
import { availableCommands } from './table.ts';

export type Entry = {
  key: string;
  icon: ReactNode;
  name: string;
  /** Shown beside the name, and searched with it. */
  detail?: string;
  /** Only searched. */
  words?: string;
  aside?: ReactNode;
  run: () => unknown;
};

/** Of a long line, this much is kept before the match. */
const LEAD_CHARS = 24;

function describe(card: Card, workspace: Workspace, short: (path: string) => string) {
  const { agents, terminals, tabs, runs, desktops, plugins } = workspace;
  if (card.kind === 'note')
    return { icon: <StickyNote size={15} />, name: headingOf(card.text), words: `note ${card.text}` };
  if (card.kind === 'region') return { icon: <Frame size={15} />, name: card.name, words: 'region' };
  if (card.kind === 'diff')
    return {
      icon: <Mark of="diff" />,
      name: `Changes: ${byId(agents, agentOfDiffCard(card.id))?.title}`,
      words: 'diff review',
    };
  if (card.kind === 'browser') {
    const pages = tabs.filter(({ cardId }) => cardId === card.id).map(({ showing }) => showing);
    const words = pages.map(({ title, url }) => `${title} ${url}`).join(' ');
    return { icon: <Mark of="browser" />, name: pages[0]?.title || 'Browser', words: `browser ${words}` };
  }
  if (card.kind === 'workflow')
    return { icon: <Mark of="workflow" />, name: byId(runs, card.id)?.name ?? '', words: 'workflow run' };
  if (card.kind === 'desktop')
    return { icon: <Mark of="desktop" />, name: byId(desktops, card.id)?.title ?? '', words: 'desktop' };
  if (card.kind === 'plugin') {
    const titles = plugins.flatMap(({ id, manifest }) =>
      manifest.surfaces.flatMap((surface) => (pluginName(id, surface.id) === card.id ? surface.title : [])),
    );
    return { icon: <Mark of="plugin" />, name: titles.join(''), words: 'plugin' };
  }
  const agent = byId(agents, card.id);
  const terminal = byId(terminals, card.id);
  const { title = '', cwd = '' } = agent ?? terminal ?? {};
  const look = agent ? AGENT_LOOKS[agent.status] : terminal && terminalLook(terminal);
  return {
    icon: <Mark of={agent?.provider ?? 'terminal'} />,
    name: title,
    detail: agent ? placeOf(agent, short) : short(cwd),
    words: `${card.id} ${agent?.provider ?? ''} ${look?.word}`,
    aside: look && <Status look={look} />,
  };
}

/** Those that need the person first, then the most recently used. */
export function cardEntries(desk: Desk, workspace: Workspace, short: (path: string) => string): Entry[] {
  const needs = ({ id }: Card) => Number(byId(workspace.agents, id)?.status === 'needs-you');
  return workspace.cards
    .toSorted((a, b) => needs(b) - needs(a) || b.z - a.z)
    .map((card) => ({
      key: card.id,
      ...describe(card, workspace, short),
      run: () => desk.turnTo(card.id, card.kind === 'region' ? undefined : 'visited'),
    }));
}

export function commandEntries(desk: Desk, { installed }: Providers, bindings: Bindings): Entry[] {
  const { agents, terminals } = desk.session.store.getState().workspace;
  const target = desk.arrangement.targets()[0]?.id ?? '';
  return [
    ...availableCommands(desk)
      .filter(({ id }) => id !== 'open.palette')
      .map(({ id, name, icon: Icon, run }) => ({
        key: id,
        icon: <Icon size={15} />,
        name,
        detail: id.startsWith('verb.') ? (byId(agents, target) ?? byId(terminals, target))?.title : undefined,
        aside: <Shortcut of={id} bindings={bindings} />,
        run: () => run(desk),
      })),
    ...installed.map(({ id, name }) => ({
      key: `launch.${id}`,
      icon: <Mark of={id} />,
      name: `New ${name} agent`,
      run: () => desk.newAgent(id),
    })),
  ];
}

export function matchEntries(desk: Desk, { agents, terminals }: Workspace, query: string, found?: Matches): Entry[] {
  return (found?.matches ?? []).map(({ id, text, entryId }, index) => {
    const terminal = byId(terminals, id);
    const cardId = terminal?.agentId ?? id;
    const start = text.toLowerCase().indexOf(query.toLowerCase()) - LEAD_CHARS;
    return {
      key: `${id} ${index}`,
      icon: terminal ? <TextSearch size={15} /> : <MessageSquare size={15} />,
      name: (start > 0 ? `…${text.slice(start)}` : text).slice(0, 200).replaceAll(/\s+/g, ' '),
      aside: <span className="dim truncate">{visible((byId(agents, cardId) ?? terminal)?.title ?? '')}</span>,
      run() {
        desk.turnTo(cardId);
        const line = text.slice(Math.max(0, start)).slice(0, 200).trim();
        desk.arrangement.cue(cardId, entryId ? { type: 'entry', entryId } : { type: 'line', line });
      },
    };
  });
}

/** The entries that hold every word of the query; those whose name starts with it come first. */
export function matching(entries: Entry[], query: string) {
  const wanted = query.toLowerCase();
  const leads = ({ name }: Entry) => Number(name.toLowerCase().startsWith(wanted));
  return entries
    .filter(({ name, detail = '', words = '' }) => {
      const text = `${name} ${detail} ${words}`.toLowerCase();
      return wanted.split(/\s+/).every((word) => text.includes(word));
    })
    .sort((a, b) => leads(b) - leads(a));
}
