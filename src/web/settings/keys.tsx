/** Every command with its chords, and the recording of new ones. */
import { RotateCcw, X } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import type { Bindable } from '../commands/bindings.ts';
import { chordLabel, chordOf, isReserved, isSilent } from '../commands/chords.ts';
import { useBindings, type Bindings } from '../commands/shortcuts.tsx';
import { SECTIONS } from '../commands/table.ts';
import { TERMINAL_KEYS } from '../commands/terminal-keys.ts';
import { useSession, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/prose.tsx';

type State = { type: 'resting' | 'recording'; problem?: string } | { type: 'conflict'; chord: string; rival: Bindable };

function Binding({
  command: { id, name, everywhere, inTerminal },
  bindings,
}: {
  command: Bindable;
  bindings: Bindings;
}) {
  const { attempt } = useSession();
  const own = useWorkspace(({ settings }) => settings.keyBindings);
  const [state, setState] = useState<State>({ type: 'resting' });
  const { [id]: custom, ...others } = own;
  const chords = bindings.chordsOf(id);
  const label = (chord: string) => chordLabel(chord, bindings.preset);
  const shown = chords.length > 0 ? chords.map((chord) => <kbd key={chord}>{label(chord)}</kbd>) : 'None';

  function save(value: Record<string, string>) {
    setState({ type: 'resting' });
    void attempt('settings.set', { key: 'keyBindings', value });
  }

  function record(event: KeyboardEvent) {
    const chord = chordOf(event);
    if (state.type !== 'recording' || !chord || event.key === 'Tab') return;
    event.preventDefault();
    event.stopPropagation();
    const rival = bindings.bound.get(chord)?.command;
    if (chord === 'Escape') setState({ type: 'resting' });
    else if (isReserved(chord))
      setState({ type: 'recording', problem: `The browser needs ${label(chord)}. Press another.` });
    else if ((everywhere || inTerminal) && !isSilent(chord))
      setState({
        type: 'recording',
        problem: 'This one works in terminals, so it needs Ctrl, Alt, ⌘ or a function key.',
      });
    else if (rival && rival.id !== id) setState({ type: 'conflict', chord, rival });
    else save({ ...own, [id]: chord });
  }

  function takeOver(chord: string, rival: Bindable) {
    const left = bindings.chordsOf(rival.id).filter((each) => each !== chord);
    save({ ...own, [id]: chord, [rival.id]: left.join(' ') });
  }

  return (
    <li className="setting binding">
      <div title={id}>
        {name} {everywhere && <span className="tag">Also in terminals</span>}
      </div>
      {custom !== undefined && <IconButton icon={RotateCcw} label={`Reset ${name}`} onClick={() => save(others)} />}
      {chords.length > 0 && <IconButton icon={X} label={`Unbind ${name}`} onClick={() => save({ ...own, [id]: '' })} />}
      <button
        className="chords"
        aria-label={`Change the keys of ${name}`}
        aria-pressed={state.type === 'recording'}
        onClick={() => setState({ type: 'recording' })}
        onKeyDown={record}
        onBlur={() => state.type === 'recording' && setState({ type: 'resting' })}
      >
        {state.type === 'recording' ? 'Press the keys…' : shown}
      </button>
      {state.type === 'conflict' ? (
        <p className="actions" role="alert">
          {label(state.chord)} already runs “{state.rival.name}”.
          <button className="button" onClick={() => takeOver(state.chord, state.rival)}>
            Use it here instead
          </button>
          <button className="button" onClick={() => setState({ type: 'resting' })}>
            Cancel
          </button>
        </p>
      ) : (
        <Problem text={state.problem} />
      )}
    </li>
  );
}

export function Keys() {
  const bindings = useBindings();
  return (
    <>
      <p className="dim">
        A focused terminal gets every key, except its own, at the end of this list, and the first chord of each command
        marked below. The wheel scrolls the card that has the focus, and elsewhere moves the canvas; with Ctrl, or as a
        pinch, it zooms.
      </p>
      {bindings.problems.map((problem) => (
        <Problem key={problem} text={problem} />
      ))}
      {Object.entries({ ...SECTIONS, 'In a terminal': TERMINAL_KEYS }).map(([title, commands]) => (
        <section key={title}>
          <h3>{title}</h3>
          <ul>
            {commands.map((command) => (
              <Binding key={command.id} command={command} bindings={bindings} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
