import { Autocomplete } from '@base-ui/react/autocomplete';
import { Folder, History } from 'lucide-react';
import { useId, useRef, useState, type KeyboardEvent, type Ref } from 'react';
import { useLoaded } from '../session/use-loaded.ts';

type Props = { value: string; recent: string[]; onChange: (path: string) => void; ref?: Ref<HTMLInputElement> };

function useCompletions(prefix: string) {
  // Completions are only a help: the path can be typed without them.
  const paths = useLoaded('folder.complete', { prefix: prefix || '~' }).output?.paths ?? [];
  return paths.filter((path) => path.toLowerCase().startsWith(prefix.toLowerCase()));
}

/** A path, with recent folders and completions. As in a shell, Tab completes it and steps inside. */
export function FolderField({ value, recent, onChange, ref }: Props) {
  const id = useId();
  const [open, setOpen] = useState(false);
  const highlighted = useRef<string>(undefined);
  const completions = useCompletions(value);
  const matching = recent.includes(value)
    ? recent
    : recent.filter((path) => path.toLowerCase().includes(value.toLowerCase()));
  const paths = [...new Set([...matching, ...completions])];

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Tab' || event.shiftKey || !open) return;
    const only = paths.length === 1 && !value.endsWith('/') ? paths[0] : undefined;
    const path = highlighted.current ?? only;
    if (path === undefined || path === value) return;
    event.preventDefault();
    onChange(`${path}/`);
  }

  return (
    <div className="field">
      <label className="label" htmlFor={id}>
        Folder
      </label>
      <Autocomplete.Root
        mode="none"
        items={paths}
        value={value}
        onValueChange={(path, { reason }) => reason !== 'escape-key' && onChange(path)}
        open={open && paths.length > 0}
        onOpenChange={setOpen}
        onItemHighlighted={(path) => (highlighted.current = path)}
        openOnInputClick
      >
        <Autocomplete.Input
          id={id}
          ref={ref}
          className="input mono"
          placeholder="~/code/project"
          spellCheck={false}
          required
          onKeyDown={onKeyDown}
          onBlur={() => setOpen(false)}
        />
        <Autocomplete.Portal>
          <Autocomplete.Positioner sideOffset={4}>
            <Autocomplete.Popup className="popup panel anchored">
              <Autocomplete.List>
                {(path: string) => (
                  <Autocomplete.Item key={path} value={path} className="option">
                    {recent.includes(path) ? <History size={14} /> : <Folder size={14} />}
                    <span className="mono truncate">{path}</span>
                  </Autocomplete.Item>
                )}
              </Autocomplete.List>
            </Autocomplete.Popup>
          </Autocomplete.Positioner>
        </Autocomplete.Portal>
      </Autocomplete.Root>
    </div>
  );
}
