import type { ComponentProps } from 'react';

/** A radio button or a checkbox, drawn as a tile. */
export function Choice({ label, hint, ...input }: { label: string; hint?: string } & ComponentProps<'input'>) {
  return (
    <label className="choice">
      <input type="radio" {...input} />
      {label}
      {hint && <small>{hint}</small>}
    </label>
  );
}
