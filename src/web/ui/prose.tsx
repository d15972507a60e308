import { visible } from '../../contract/visible.ts';

/** A message from the daemon, which puts commands between backticks. */
export function Prose({ text }: { text: string }) {
  return visible(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Problem({ text }: { text?: string }) {
  return (
    text && (
      <p className="problem" role="alert">
        <Prose text={text} />
      </p>
    )
  );
}
