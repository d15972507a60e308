/** One setting, drawn from its JSON Schema, so that a new key needs no code here. */
import { RotateCcw } from 'lucide-react';
import { useId, useState, type KeyboardEvent } from 'react';
import { messageOf } from '../../contract/errors.ts';
import type { SettingKey } from '../../contract/settings.ts';
import { useSession, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem, Prose } from '../ui/prose.tsx';

export type Schema = {
  type?: string;
  title?: string;
  description?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
};

type ControlProps = { id: string; schema: Schema; value: unknown; set: (value: string | boolean) => void };

const wordFor = (value: string) =>
  value === 'macos' ? 'macOS' : value.charAt(0).toUpperCase() + value.slice(1).replace('-', ' ');

/** More do not fit side by side. */
const MAX_SEGMENTS = 4;

/** Text is saved on Enter or on leaving, since half of a path or a number is no value. What is not simple is edited as JSON. */
function Text({ id, schema: { type, minimum, maximum = Infinity }, value, set }: ControlProps) {
  const [edit, setEdit] = useState<{ of: string; text: string }>();
  const stored = typeof value === 'string' ? value : JSON.stringify(value, undefined, 2);
  if (edit && edit.of !== stored) setEdit(undefined);
  const draft = edit?.text;
  const save = () => draft !== undefined && draft !== stored && set(draft);
  const shared = {
    id,
    value: draft ?? stored,
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) => setEdit({ of: stored, text: target.value }),
    onBlur: save,
  };
  const onKeyDown = ({ key }: KeyboardEvent) => key === 'Enter' && save();

  if (type === 'string') return <input {...shared} className="input" placeholder="Default" onKeyDown={onKeyDown} />;
  if (type !== 'number' && type !== 'integer') return <textarea {...shared} className="input mono" rows={4} />;
  const step = type === 'number' && maximum < 10 ? 0.05 : 1;
  return (
    <input
      {...shared}
      className="input"
      type="number"
      min={minimum}
      max={maximum}
      step={step}
      onKeyDown={onKeyDown}
      onPointerUp={save}
    />
  );
}

function Control(props: ControlProps) {
  const { id, schema, value, set } = props;
  if (schema.type === 'boolean')
    return (
      <input
        id={id}
        className="switch"
        type="checkbox"
        checked={value === true}
        onChange={({ target }) => set(target.checked)}
      />
    );
  if (!schema.enum) return <Text {...props} />;
  if (schema.enum.length > MAX_SEGMENTS)
    return (
      <select id={id} className="input" value={String(value)} onChange={({ target }) => set(target.value)}>
        {schema.enum.map((option) => (
          <option key={option} value={option}>
            {wordFor(option)}
          </option>
        ))}
      </select>
    );
  return (
    <fieldset className="segments" aria-label={schema.title}>
      {schema.enum.map((option) => (
        <label key={option}>
          <input type="radio" name={id} checked={option === value} onChange={() => set(option)} />
          {wordFor(option)}
        </label>
      ))}
    </fieldset>
  );
}

export function Field({ name: key, schema, standard }: { name: SettingKey; schema: Schema; standard: unknown }) {
  const { call } = useSession();
  const id = useId();
  const value = useWorkspace(({ settings }) => settings[key]);
  const [error, setError] = useState<string>();
  const report = (change: Promise<unknown>) =>
    void change.then(
      () => setError(undefined),
      (failure: unknown) => setError(messageOf(failure)),
    );

  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{schema.title ?? key}</label>
        <small>
          <Prose text={schema.description ?? ''} />
        </small>
      </div>
      {JSON.stringify(value) !== JSON.stringify(standard) && (
        <IconButton
          icon={RotateCcw}
          label={`Reset ${schema.title ?? key}`}
          onClick={() => report(call('settings.reset', { key }))}
        />
      )}
      <Control id={id} schema={schema} value={value} set={(to) => report(call('settings.set', { key, value: to }))} />
      <Problem text={error} />
    </div>
  );
}
