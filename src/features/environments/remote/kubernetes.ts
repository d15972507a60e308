/** A pod of the person's image, through kubectl. The cluster schedules it; Skerry only says why it has not. */
import type { EnvironmentChoice } from '../../../contract/environment.ts';
import { SkerryError } from '../../../contract/errors.ts';
import type { Env } from '../../../platform/environment.ts';
import type { Home } from '../../../platform/home.ts';
import { requireProgram, runProgram } from '../../../platform/programs.ts';
import type { Kind } from '../kind.ts';
import { IDLE, labelsOf, nameOf, pinned, remove } from './guest.ts';

type Choice = Extract<EnvironmentChoice, { kind: 'kubernetes' }>;
type Pod = Choice & { id: string; program: string; context: string; namespace: string; folder: string; env: Env };

const WHY_NOT_RUNNING = [
  '{.status.message}',
  '{.status.conditions[?(@.reason=="Unschedulable")].message}',
  '{range .status.containerStatuses[*].state.*}{.reason} {.message}{end}',
].join(' ');

const kubectl = ({ program, context, namespace }: Pod, ...args: string[]) => [
  program,
  `--context=${context}`,
  `--namespace=${namespace}`,
  ...args,
];

function manifestOf(home: Home, { id, image, folder, cpus, memoryMb, pod, container }: Pod) {
  const requests = { cpu: cpus && `${cpus}`, memory: memoryMb && `${memoryMb}Mi` };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: nameOf(id), labels: labelsOf(home, id) },
    spec: {
      restartPolicy: 'Never',
      // The agent gets no say in the cluster unless the person gives it one.
      automountServiceAccountToken: false,
      ...pod,
      containers: [{ image, command: IDLE, workingDir: folder, resources: { requests }, ...container, name: 'agent' }],
    },
  };
}

/** Settled once, so that switching context later does not send a command to another cluster. */
async function placeOf(program: string, { context: given, namespace }: Choice, env: Env) {
  const fields = '--output=jsonpath={.contexts[0].name}{"\\n"}{.contexts[0].context.namespace}';
  const words = [program, 'config', 'view', '--minify', fields, ...(given ? [`--context=${given}`] : [])];
  const { code, output, complaint } = await runProgram(words, { env });
  const [context = '', usual] = output.toString().split('\n');
  if (code === 0) return { context, namespace: namespace ?? (usual || 'default') };
  throw new SkerryError(
    'BAD_REQUEST',
    `kubectl has no such context (${complaint}). \`kubectl config get-contexts\` lists them.`,
  );
}

export const pods = (home: Home): Kind<Choice, Pod> => ({
  remote: true,
  async prepare(choice, { id, cwd, env }) {
    if (!cwd.startsWith('/'))
      throw new SkerryError('BAD_REQUEST', `${cwd} is not an absolute path. Name the project's folder in the pod.`);
    const program = requireProgram(['kubectl'], env);
    const place = await placeOf(program, choice, env);
    return { ref: { ...choice, ...place, id, program, folder: cwd, env: pinned(env, /^KUBECONFIG$/) }, cwd };
  },
  wrap: (pod) => ({
    env: pod.env,
    reach: {
      label: `the pod ${nameOf(pod.id)}`,
      exec: kubectl(pod, 'exec', '--stdin', '--container=agent', nameOf(pod.id), '--'),
      bringUp: [
        { words: kubectl(pod, 'get', 'pod', nameOf(pod.id)) },
        { words: kubectl(pod, 'create', '--filename=-'), input: JSON.stringify(manifestOf(home, pod)) },
      ],
      explain: { words: kubectl(pod, 'get', 'pod', nameOf(pod.id), `--output=jsonpath=${WHY_NOT_RUNNING}`) },
      gone: ['(NotFound)', 'completed pod'],
      variables: pod.variables,
      advice: ['ErrImage', 'ImagePullBackOff', 'InvalidImageName'].map((about) => ({
        about,
        text: `Let the cluster pull ${pod.image}, or remove the agent and name another image.`,
      })),
    },
  }),
  unsaved: ({ folder }) => [`Whatever is in the pod and was not pushed, in ${folder} or elsewhere`],
  release: (pod) =>
    remove(
      nameOf(pod.id),
      kubectl(pod, 'delete', 'pod', nameOf(pod.id), '--ignore-not-found', '--wait=false'),
      pod.env,
    ),
  describe: ({ id, context, namespace }) => ({ label: `${context}/${namespace}/${nameOf(id)}` }),
});
