import './commands.css';
import { Autocomplete } from '@base-ui/react/autocomplete';
import { Dialog } from '@base-ui/react/dialog';
import { Search } from 'lucide-react';
import { useState } from 'react';
import { visible } from '../../contract/visible.ts';
import { useDesk } from '../canvas/desk.ts';
import type { Providers } from '../launch/providers.tsx';
import { useShortPath } from '../session/session.ts';
import { Prose } from '../ui/prose.tsx';
import { cardEntries, commandEntries, matchEntries, matching, type Entry } from './entries.tsx';
import { useSearch } from './search.ts';
import { useBindings } from './shortcuts.tsx';
import { useLeave } from './use-leave.ts';

/** Before anything is typed, so that the commands are in sight too; and after. */
const SHOWN_CARDS = { atFirst: 5, matching: 50 };

type Group = { value: string; items: Entry[] };

function Highlighted({ text, query }: { text: string; query: string }) {
  const start = query ? text.toLowerCase().indexOf(query.toLowerCase()) : -1;
  if (start < 0) return text;
  return (
    <>
      {text.slice(0, start)}
      <mark>{text.slice(start, start + query.length)}</mark>
      {text.slice(start + query.length)}
    </>
  );
}

export function Palette({ providers }: { providers: Providers }) {
  const desk = useDesk();
  const short = useShortPath();
  const bindings = useBindings();
  const leave = useLeave();
  // Taken once, so that no row moves from under the person's choice.
  const [{ workspace }] = useState(desk.session.store.getState);
  const [cards] = useState(() => cardEntries(desk, workspace, short));
  const [commands] = useState(() => commandEntries(desk, providers, bindings));
  const [typed, setTyped] = useState('');
  const query = typed.trim();
  const lines = useSearch('terminal.search', query);
  const messages = useSearch('agent.search', query);

  const named: Group[] = [
    { value: 'Cards', items: matching(cards, query).slice(0, query ? SHOWN_CARDS.matching : SHOWN_CARDS.atFirst) },
    { value: 'Commands', items: matching(commands, query) },
  ];
  const leads = ({ items }: Group) => Number(items[0]?.name.toLowerCase().startsWith(query.toLowerCase()) ?? false);
  const groups = [
    ...named.sort((a, b) => leads(b) - leads(a)),
    { value: 'In conversations', items: matchEntries(desk, workspace, query, messages) },
    { value: 'In terminals', items: matchEntries(desk, workspace, query, lines) },
  ].filter(({ items }) => items.length > 0);

  function status() {
    if (!lines || !messages) return 'Searching…';
    if (lines.more || messages.more) return 'Only the newest matches are shown. Type more to narrow them.';
    return (
      lines.problem ??
      messages.problem ??
      (groups.length > 0 ? '↑↓ to choose, Enter to go, Esc to close' : 'Nothing matches. Try fewer words.')
    );
  }

  return (
    <Dialog.Root open onOpenChange={() => leave()}>
      <Dialog.Portal>
        <Dialog.Backdrop className="scrim" />
        <Dialog.Popup className="dialog panel palette" aria-label="Search" finalFocus={false}>
          <Autocomplete.Root
            open
            inline
            mode="none"
            items={groups}
            value={typed}
            onValueChange={(text, { reason }) => reason !== 'item-press' && setTyped(text)}
            itemToStringValue={({ name }: Entry) => name}
            autoHighlight="always"
            keepHighlight
          >
            <div className="palette-field">
              <Search size={16} />
              <Autocomplete.Input
                aria-label="Search"
                placeholder="Search cards, commands and output"
                spellCheck={false}
              />
            </div>
            <Autocomplete.List className="palette-list">
              {({ value, items }: Group) => (
                <Autocomplete.Group key={value} items={items}>
                  <Autocomplete.GroupLabel className="label">{value}</Autocomplete.GroupLabel>
                  <Autocomplete.Collection>
                    {(entry: Entry) => (
                      <Autocomplete.Item
                        key={entry.key}
                        value={entry}
                        className="option"
                        onClick={() => leave(entry.run)}
                      >
                        <span className="palette-icon">{entry.icon}</span>
                        <span className="truncate">
                          <Highlighted text={visible(entry.name)} query={query} />
                        </span>
                        <span className="palette-detail dim truncate">{visible(entry.detail ?? '')}</span>
                        {entry.aside}
                      </Autocomplete.Item>
                    )}
                  </Autocomplete.Collection>
                </Autocomplete.Group>
              )}
            </Autocomplete.List>
            <Autocomplete.Status className="palette-status">
              <Prose text={status()} />
            </Autocomplete.Status>
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
