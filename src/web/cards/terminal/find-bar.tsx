import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../ui/icon-button.tsx';
import { isForInputMethod } from '../../ui/input-method.ts';
import type { Finding } from './emulator.ts';
import { MAX_MATCHES } from './finder.ts';

/** Each new `finding` is a request for the keyboard. */
export function FindBar({ finding }: { finding: Finding }) {
  const { finder, close } = finding;
  const { index, count, isSearching } = useStore(finder.results);
  const [query, setQuery] = useState(finding.query ?? '');
  const field = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (!finding) return;
    field.current?.focus({ preventScroll: true });
    field.current?.select();
  }, [finding]);

  function onKeyDown({ key, shiftKey, nativeEvent }: KeyboardEvent) {
    if (isForInputMethod(nativeEvent)) return;
    if (key === 'Enter') finder.step(shiftKey ? 'newer' : 'older');
    else if (key === 'Escape') close();
  }

  function tally() {
    if (isSearching) return 'Searching…';
    if (count === 0) return query && 'No match';
    if (count >= MAX_MATCHES) return `${MAX_MATCHES}+`;
    return index < 0 ? `${count} found` : `${index + 1} of ${count}`;
  }

  return (
    <search className="terminal-find panel">
      <input
        ref={field}
        className="input"
        aria-label="Find in this terminal"
        placeholder="Find"
        maxLength={1000}
        spellCheck={false}
        value={query}
        onChange={({ target: { value } }) => {
          setQuery(value);
          finder.search(value);
        }}
        onKeyDown={onKeyDown}
      />
      <output className="dim">{tally()}</output>
      <IconButton icon={ChevronUp} label="Previous match" disabled={count === 0} onClick={() => finder.step('older')} />
      <IconButton icon={ChevronDown} label="Next match" disabled={count === 0} onClick={() => finder.step('newer')} />
      <IconButton icon={X} label="Close search" onClick={close} />
    </search>
  );
}
