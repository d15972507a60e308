import { useState } from 'react';
import { MAX_NOTE_CHARS } from '../../contract/limits.ts';
import { visible } from '../../contract/visible.ts';
import { byId, useSession, useWorkspace } from '../session/session.ts';
import { MenuButton } from './card-menu.tsx';
import type { CardProps } from './cue.ts';
import { Drawing } from './drawing.tsx';
import { useDraft } from './use-draft.ts';

export const headingOf = (text: string) => visible(text.trim().split('\n', 1)[0]?.slice(0, 200) || 'Empty note');

export function NoteCard({ id, cue }: CardProps) {
  const { attempt } = useSession();
  const [focused, setFocused] = useState(false);
  const note = useWorkspace(({ cards, agents }) => {
    const card = byId(cards, id);
    if (card?.kind !== 'note') return undefined;
    const author = card.owner === 'person' ? undefined : (byId(agents, card.owner)?.title ?? 'an agent');
    return { text: card.text, colour: card.colour, author };
  });
  const field = useDraft<HTMLTextAreaElement>(note?.text ?? '', (text) => attempt('note.edit', { id, text }), cue);
  if (!note) return null;

  return (
    <Drawing kind="note" label={`Note: ${headingOf(note.text)}`} colour={note.colour}>
      <header className="card-grip">
        <span className="truncate">{note.author && `From ${visible(note.author)}`}</span>
        <div className="card-menu nodrag">
          <MenuButton label="Note menu" />
        </div>
      </header>
      <textarea
        {...field}
        // The canvas leaves the wheel to an element of the class `nowheel`.
        className={focused ? 'nowheel' : undefined}
        aria-label="Note text"
        placeholder="Write a note"
        tabIndex={-1}
        spellCheck={focused}
        maxLength={MAX_NOTE_CHARS}
        onFocus={() => setFocused(true)}
        onBlurCapture={() => setFocused(false)}
      />
      <div className="card-summary card-grip" aria-hidden>
        <strong>{headingOf(note.text)}</strong>
      </div>
    </Drawing>
  );
}
