/** A terminal as text that wraps to the phone. It is only read, so its size stays what the desktop made it. */
import { useEffect, useState, type SyntheticEvent } from 'react';
import { messageOf } from '../../contract/errors.ts';
import { visible } from '../../contract/visible.ts';
import { byId, useReach, useSession, useWorkspace } from '../session/session.ts';
import { Problem } from '../ui/prose.tsx';
import { useDevice } from './context.ts';
import { Frame, Gone } from './frame.tsx';

const LINES = 300;
const READ_EVERY_MS = 400;

const KEYS = [
  ['Esc', 'Esc', '\u001B'],
  ['Tab', 'Tab', '\t'],
  ['^C', 'Control C', '\u0003'],
  ['←', 'Left', '\u001B[D'],
  ['↓', 'Down', '\u001B[B'],
  ['↑', 'Up', '\u001B[A'],
  ['→', 'Right', '\u001B[C'],
  ['⌫', 'Backspace', '\u007F'],
  ['↵', 'Enter', '\r'],
] as const;

function Text({ id }: { id: string }) {
  const { call } = useSession();
  const online = useReach() === 'online';
  const [{ text = '', problem }, setState] = useState<{ text?: string; problem?: string }>({});

  useEffect(() => {
    if (!online) return undefined;
    const left = new AbortController();
    async function follow() {
      while (!left.signal.aborted) {
        if (!document.hidden) setState(await call('terminal.read', { id, lines: LINES }, left.signal));
        await new Promise((resolve) => setTimeout(resolve, READ_EVERY_MS));
      }
    }
    follow().catch(
      (error: unknown) => left.signal.aborted || setState((now) => ({ ...now, problem: messageOf(error) })),
    );
    return () => left.abort();
  }, [call, id, online]);

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, so a keyboard must reach it.
    <div className="phone-terminal" tabIndex={0} role="log" aria-label="Terminal" aria-live="off">
      <Problem text={online ? problem : undefined} />
      {/* A rule across a wide terminal would wrap into several. */}
      <pre>{visible(text.trimEnd().replaceAll(/([─━═╌])\1{36,}/g, (rule) => rule.slice(0, 36)))}</pre>
    </div>
  );
}

function KeyBar({ id }: { id: string }) {
  const { attempt } = useSession();
  const [line, setLine] = useState('');
  const write = (data: string) => attempt('terminal.write', { id, data });

  async function onSubmit(event: SyntheticEvent) {
    event.preventDefault();
    setLine('');
    // Enter goes by itself, or an agent's CLI would take it for part of a paste.
    if (await write(line)) await write('\r');
    else setLine(line);
  }

  return (
    <form className="phone-keys" onSubmit={(event) => void onSubmit(event)}>
      <div>
        {KEYS.map(([face, name, data]) => (
          <button
            key={name}
            type="button"
            className="button"
            aria-label={name}
            // The keyboard stays up.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => void write(data)}
          >
            {face}
          </button>
        ))}
      </div>
      <input
        className="input"
        aria-label="Line"
        placeholder="Type a line"
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        enterKeyHint="send"
        value={line}
        onChange={({ target }) => setLine(target.value)}
      />
    </form>
  );
}

export function TerminalScreen({ id }: { id: string }) {
  const { grants } = useDevice();
  const terminal = useWorkspace(({ terminals }) => byId(terminals, id));
  if (!terminal) return <Gone />;
  return (
    <Frame title={terminal.title} back={terminal.agentId ? `#agent/${terminal.agentId}` : '#'}>
      <Text id={id} />
      {grants.includes('type') && terminal.status === 'running' && <KeyBar id={id} />}
    </Frame>
  );
}
