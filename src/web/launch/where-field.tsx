/** Where a new agent works, and the few fields that each kind of place needs. */
import type { EnvironmentChoice } from '../../contract/environment.ts';
import { chosenFields, PluginFields, usePluginForms } from '../plugins/forms.tsx';

/** A plugin's environment is `environment:ID`, as its form is named. */
export type Where = Exclude<EnvironmentChoice['kind'], 'plugin'> | `environment:${string}`;

type Field = [name: string, label: string, placeholder: string, isRequired?: true];

const VARIABLES: Field = ['variables', 'Variables to take along', 'ANTHROPIC_API_KEY'];
const IMAGE: Field = ['image', 'Image', 'With Node and the agent CLI', true];
const RESOURCES: Field[] = [
  ['cpus', 'CPUs', 'Any'],
  ['memoryMb', 'Memory in MB', 'Any'],
];

const PLACES: Partial<Record<Where, { name: string; fields: Field[] }>> = {
  local: { name: 'This folder', fields: [] },
  worktree: {
    name: 'Worktree',
    fields: [
      ['branch', 'Branch', 'Named after the prompt'],
      ['base', 'Base', 'The current branch'],
    ],
  },
  ssh: { name: 'SSH', fields: [['host', 'Host', 'As in your ssh config', true], VARIABLES] },
  container: { name: 'Container', fields: [IMAGE, VARIABLES, ...RESOURCES] },
  kubernetes: {
    name: 'Kubernetes',
    fields: [
      IMAGE,
      VARIABLES,
      ['context', 'Context', 'The current one'],
      ['namespace', 'Namespace', "The context's"],
      ...RESOURCES,
    ],
  },
};

export function useRemotePlaces(): Where[] {
  const plugins = usePluginForms('environment').filter(({ manifest }) => manifest.environment?.remote);
  return ['ssh', 'container', 'kubernetes', ...plugins.map(({ id }): Where => `environment:${id}`)];
}

/** With `isTrial`, each provider gets a worktree and a branch of its own, so only the base is left to choose. */
export function WhereField({
  where,
  isTrial,
  onChange,
}: {
  where: Where;
  isTrial: boolean;
  onChange: (where: Where) => void;
}) {
  const fields = (PLACES[where]?.fields ?? []).filter(([name]) => !isTrial || name === 'base');
  const forms = new Map(
    usePluginForms('environment').map(({ id, manifest }) => [`environment:${id}`, manifest.environment]),
  );
  const places = [
    ...Object.entries(PLACES).map(([kind, place]) => [kind, place?.name]),
    ...Array.from(forms, ([kind, form]) => [kind, form?.title]),
  ];
  return (
    <fieldset className="launch-where">
      <legend className="label">Where</legend>
      <div className="segments">
        {places.map(([kind, name]) => (
          <label key={kind}>
            <input
              type="radio"
              name="where"
              checked={kind === where}
              disabled={isTrial && kind !== where}
              onChange={() => onChange(kind as Where)}
            />
            {name}
          </label>
        ))}
      </div>
      {fields.map(([name, label, placeholder, required]) => (
        <label key={name} className="field">
          <span className="label">{label}</span>
          <input name={name} className="input" placeholder={placeholder} required={required} spellCheck={false} />
        </label>
      ))}
      {forms.has(where) && <PluginFields key={where} name={where} form={forms.get(where)} />}
    </fieldset>
  );
}

/** The daemon checks the values. */
export function chosenEnvironment(form: HTMLFormElement, kind: Where) {
  const [[plugin, fields] = []] = Object.entries(chosenFields(form, 'environment'));
  if (plugin) return { kind: 'plugin', plugin, fields } as const;
  const data = new FormData(form);
  const given = (PLACES[kind]?.fields ?? []).flatMap((field): [string, unknown][] => {
    const [name] = field;
    const text = (data.get(name) as string | null)?.trim();
    if (!text) return [];
    if (field === VARIABLES) return [[name, text.split(/[\s,]+/)]];
    return [[name, RESOURCES.includes(field) ? Number(text) : text]];
  });
  return { ...Object.fromEntries(given), kind } as EnvironmentChoice;
}
