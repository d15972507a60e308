import { ExternalLink } from 'lucide-react';
import type { SharedApp } from '../../contract/app.ts';
import { visible } from '../../contract/visible.ts';
import { useMay } from '../session/may.ts';
import { useSession } from '../session/session.ts';

/** A shared app. It opens in a browser card, and its link in the person's own browser. */
export function AppCard({ app: { url, title, subtitle, picture } }: { app: SharedApp }) {
  const { attempt, toasts } = useSession();
  const mayOpen = useMay('browser.open');
  async function open() {
    if (await attempt('browser.open', { url }))
      toasts.add({ type: 'done', description: 'It is open in a browser card on the canvas.' });
  }
  return (
    <div className="chat-app">
      <button disabled={!mayOpen} onClick={() => void open()}>
        {picture && <img src={picture} alt="" />}
        <strong className="truncate">{visible(title)}</strong>
        {subtitle && <span className="dim truncate">{visible(subtitle)}</span>}
      </button>
      <a href={url} target="_blank" rel="noreferrer" title="Open it in your own browser">
        <span className="truncate">{url.replace(/^\w+:\/\/|\/$/g, '')}</span> <ExternalLink size={12} />
      </a>
    </div>
  );
}
