/** The screenshots that were taken of a desktop: one large, over a strip of its neighbours. */
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, useState, type KeyboardEvent } from 'react';
import type { Screenshot } from '../../../contract/screenshot.ts';
import { visible } from '../../../contract/visible.ts';
import { useSession } from '../../session/session.ts';
import { useReply } from '../../session/use-reply.ts';
import { IconButton } from '../../ui/icon-button.tsx';

/** Each is the whole picture, so only these are fetched. */
const STRIP = 5;

const captionOf = ({ at, name }: Screenshot) => `${new Date(at).toLocaleString()} · ${visible(name)}`;

function Picture({ of }: { of: Screenshot }) {
  const picture = useReply('screenshot.get', { id: of.id });
  return (
    <img src={picture && `data:${picture.mimeType};base64,${picture.image}`} alt={captionOf(of)} draggable={false} />
  );
}

export function Gallery({ id, onClose }: { id: string; onClose: () => void }) {
  const { attempt } = useSession();
  const [all, setAll] = useState<Screenshot[]>();
  const [at, setAt] = useState(0);
  const [isSure, setSure] = useState(false);
  const clear = () => void attempt('screenshot.clear', { id }).then((done) => done && setAll([]));
  useEffect(() => void attempt('screenshot.list', { id }).then((reply) => setAll(reply?.screenshots)), [attempt, id]);
  const shown = all?.[at];
  const first = at - (at % STRIP);
  const showNewer = () => setAt(Math.max(0, at - 1));
  const showOlder = () => setAt(all?.[at + 1] ? at + 1 : at);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') onClose();
    else if (event.key === 'ArrowLeft') showNewer();
    else if (event.key === 'ArrowRight') showOlder();
    else return;
    event.stopPropagation();
  }

  return (
    <div className="desktop-past" role="presentation" onKeyDown={onKeyDown}>
      {shown ? (
        <div className="desktop-gallery nodrag">
          <Picture of={shown} />
          <nav aria-label="Screenshots">
            <IconButton icon={ChevronLeft} label="Newer" onClick={showNewer} />
            {all.slice(first, first + STRIP).map((each, index) => (
              <button key={each.id} aria-current={each === shown} onClick={() => setAt(first + index)}>
                <Picture of={each} />
              </button>
            ))}
            <IconButton icon={ChevronRight} label="Older" onClick={showOlder} />
          </nav>
        </div>
      ) : (
        <p className="desktop-idle">{all && 'The screenshots that agents take of this desktop are kept here.'}</p>
      )}
      <footer className="desktop-bar nodrag">
        <output className="desktop-acts truncate">{shown && `${at + 1} of ${all.length} · ${captionOf(shown)}`}</output>
        {shown && (
          <button className="button quiet" onClick={isSure ? clear : () => setSure(true)} onBlur={() => setSure(false)}>
            {isSure ? `Delete these ${all.length} for good` : 'Delete all'}
          </button>
        )}
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- The button that opened this has gone. */}
        <button className="button" autoFocus onClick={onClose}>
          Back
        </button>
      </footer>
    </div>
  );
}
