/** A host that the system's ssh reaches, with the person's own config, keys and known hosts. */
import type { EnvironmentChoice } from '../../../contract/environment.ts';
import { requireProgram } from '../../../platform/programs.ts';
import type { Kind } from '../kind.ts';

type Choice = Extract<EnvironmentChoice, { kind: 'ssh' }>;

/** Nobody is there to answer a prompt when a connection is made again in the night. */
const OPTIONS = ['BatchMode=yes', 'ConnectTimeout=10', 'RemoteCommand=none', 'EscapeChar=none'].map(
  (option) => `-o${option}`,
);

export const ssh: Kind<Choice, Choice & { program: string }> = {
  remote: true,
  prepare: async (choice, { cwd, env }) => ({ ref: { ...choice, program: requireProgram(['ssh'], env) }, cwd }),
  wrap: ({ program, host, args = [], variables }) => ({
    reach: {
      label: host,
      exec: [program, ...OPTIONS, ...args, '-T', '--', host],
      // Only for a session with a terminal does ssh send each key at once.
      link: [program, ...OPTIONS, ...args, '-tt', '--', host],
      viaShell: true,
      variables,
      advice: [
        {
          about: 'Host key verification failed',
          text: `Its host key is unknown or has changed. Run \`ssh ${host}\` in a terminal, and check the key.`,
        },
        {
          // The ways to sign in follow. Without them, it is a command over there that was denied.
          about: 'Permission denied (',
          text: 'Skerry cannot type a password. Add a key to your ssh agent, or sign in once with ControlMaster on.',
        },
        {
          about: 'Too many authentication failures',
          text: 'Name its key in your ssh config, with IdentityFile and IdentitiesOnly.',
        },
      ],
    },
  }),
  describe: ({ host }) => ({ label: host }),
};
