/** A container of the person's image, through the podman or docker CLI. The project is mounted at its own path. */
import { basename } from 'node:path';
import type { EnvironmentChoice } from '../../../contract/environment.ts';
import type { Env } from '../../../platform/environment.ts';
import { resolveFolder } from '../../../platform/folders.ts';
import type { Home } from '../../../platform/home.ts';
import { requireProgram } from '../../../platform/programs.ts';
import type { Kind } from '../kind.ts';
import { IDLE, labelsOf, nameOf, pinned, remove } from './guest.ts';

type Choice = Extract<EnvironmentChoice, { kind: 'container' }>;
type Container = Choice & { id: string; program: string; folder: string; env: Env };

const ENGINE_VARIABLES =
  /^(?:DOCKER_(?:HOST|CONTEXT|CONFIG|TLS|TLS_VERIFY|CERT_PATH)|CONTAINER_(?:HOST|CONNECTION|SSHKEY)|CONTAINERS_\w*CONF)$/;

/** Podman's words, then Docker's. Docker says "Unable to find image" before every pull, also one that works. */
const NO_IMAGE = [
  'image not known',
  'short-name',
  'initializing source',
  'pull access denied',
  'manifest unknown',
  'failed to resolve reference',
];

/** `--mount` reads its value as a row of CSV, so any path can be given. */
const csv = (field: string) => `"${field.replaceAll('"', '""')}"`;

function runArgs(home: Home, { id, folder, image, cpus, memoryMb, args = [] }: Container) {
  const [entrypoint, ...command] = IDLE;
  return [
    'run',
    '--detach',
    `--name=${nameOf(id)}`,
    ...Object.entries(labelsOf(home, id)).map(([name, value]) => `--label=${name}=${value}`),
    `--mount=type=bind,${csv(`source=${folder}`)},${csv(`target=${folder}`)}`,
    // SELinux would keep the project from it, and the only other cure relabels the person's files.
    '--security-opt=label=disable',
    ...(cpus ? [`--cpus=${cpus}`] : []),
    ...(memoryMb ? [`--memory=${memoryMb}m`] : []),
    `--entrypoint=${entrypoint}`,
    ...args,
    image,
    ...command,
  ];
}

export const containers = (home: Home): Kind<Choice, Container> => ({
  remote: true,
  async prepare(choice, { id, cwd, env }) {
    const program = requireProgram(choice.engine ? [choice.engine] : ['podman', 'docker'], env);
    const folder = resolveFolder(cwd);
    return { ref: { ...choice, id, program, folder, env: pinned(env, ENGINE_VARIABLES) }, cwd: folder };
  },
  resume: ({ folder }) => void resolveFolder(folder),
  wrap(container) {
    const { id, program, image, variables, env } = container;
    const text = `Build or pull the image ${image} with ${basename(program)}, or remove the agent and name another.`;
    return {
      env,
      reach: {
        label: `the container of ${image}`,
        exec: [program, 'exec', '--interactive', nameOf(id)],
        bringUp: [{ words: [program, 'start', nameOf(id)] }, { words: [program, ...runArgs(home, container)] }],
        rest: { words: [program, 'kill', nameOf(id)] },
        gone: ['no such container', 'No such container', 'on running containers', 'is not running'],
        variables,
        advice: NO_IMAGE.map((about) => ({ about, text })),
      },
    };
  },
  unsaved: ({ folder }) => [`Whatever was written in the container outside ${folder}`],
  release: ({ id, program, env }) => remove(nameOf(id), [program, 'rm', '--force', '--volumes', nameOf(id)], env),
  describe: ({ image, folder }) => ({ label: image, folder }),
});
