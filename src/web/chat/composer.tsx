import { ArrowUp, Square } from 'lucide-react';
import { useState, type Ref, type SyntheticEvent } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { useSession } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { submitOnEnter } from '../ui/submit-on-enter.ts';

/** A draft is this tab's own, and outlasts a reload or a switch to the terminal. */
function useDraft(id: string) {
  const key = `skerry.draft.${id}`;
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key) ?? '');
  function change(next: (now: string) => string) {
    const text = next(sessionStorage.getItem(key) ?? '');
    sessionStorage.setItem(key, text);
    setDraft(text);
  }
  return [draft, change] as const;
}

export function Composer({ agent: { id, status }, ref }: { agent: Agent; ref?: Ref<HTMLTextAreaElement> }) {
  const { attempt } = useSession();
  const [draft, change] = useDraft(id);

  async function send(event: SyntheticEvent) {
    event.preventDefault();
    if (!draft.trim()) return;
    change(() => '');
    const sent = await attempt('agent.send', { id, text: draft });
    if (!sent) change((since) => [draft, since].filter(Boolean).join('\n'));
  }

  return (
    <form className="composer" onSubmit={(event) => void send(event)}>
      <textarea
        ref={ref}
        rows={1}
        aria-label="Message"
        placeholder={
          status === 'working' || status === 'needs-you' ? 'Queue a message for the end of this turn' : 'Send a message'
        }
        value={draft}
        onChange={({ target }) => change(() => target.value)}
        onKeyDown={submitOnEnter}
      />
      {status === 'working' && (
        <IconButton icon={Square} label="Interrupt" onClick={() => void attempt('agent.interrupt', { id })} />
      )}
      <IconButton icon={ArrowUp} label="Send" aria-disabled={!draft.trim()} onClick={(event) => void send(event)} />
    </form>
  );
}
