/** The grammar that every card shares: a header with mark, title, facts, status and menu; a body; a summary from afar. */
import './card.css';
import type { KeyboardEvent, ReactNode } from 'react';
import { visible } from '../../contract/visible.ts';
import { Mark } from '../ui/mark.tsx';
import { Status, type Look } from '../ui/status.tsx';

export type Fact = { text: string; hint?: string; href?: string; run?: () => void };

type Props = {
  mark: string;
  title: string;
  facts: Fact[];
  look: Look;
  /** What it is doing now, for the summary. */
  step?: string;
  menu: ReactNode;
  /** Enter on the card itself, or a click on its header, steps into its body. */
  onEnter: () => void;
  children: ReactNode;
};

function FactText({ text, href, run }: Fact) {
  if (href)
    return (
      <a className="nodrag" href={href} target="_blank" rel="noreferrer">
        {text}
      </a>
    );
  if (run)
    return (
      <button className="nodrag" onClick={run}>
        {text}
      </button>
    );
  return visible(text);
}

export function CardFrame({ mark, title, facts, look, step, menu, onEnter, children }: Props) {
  const name = visible(title);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.key !== 'Enter' || event.target !== event.currentTarget) return;
    event.preventDefault();
    onEnter();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions, jsx-a11y/no-noninteractive-tabindex -- Tab stops at a card, since a terminal would keep it.
    <article className="card panel" aria-label={name} data-tone={look.tone} tabIndex={0} onKeyDown={onKeyDown}>
      <header
        className="card-header card-grip"
        onPointerUp={({ currentTarget, button }) =>
          button === 0 && currentTarget.parentElement?.matches(':focus') && onEnter()
        }
      >
        <Mark of={mark} />
        <h2 className="truncate" title={name}>
          {name}
        </h2>
        <ul className="card-facts">
          {facts.map((fact) => (
            <li key={fact.text} className="truncate" title={fact.hint}>
              <FactText {...fact} />
            </li>
          ))}
        </ul>
        <Status look={look} />
        {/* The canvas starts no drag from an element of this class. */}
        <div className="card-menu nodrag">{menu}</div>
      </header>
      {children}
      <div className="card-summary card-grip" aria-hidden>
        <div>
          <Mark of={mark} />
          <strong>{name}</strong>
        </div>
        <Status look={look} />
        {step && <p className="truncate">{visible(step)}</p>}
      </div>
    </article>
  );
}
