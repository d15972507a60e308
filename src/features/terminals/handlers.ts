import { idOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Subject } from '../../contract/inbox.ts';
import type { Settings } from '../../contract/settings.ts';
import type { Terminal } from '../../contract/terminal.ts';
import { MAX_DISCLOSED_CHARS } from '../../kernel/disclosure.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Env } from '../../platform/environment.ts';
import { resolveFolder } from '../../platform/folders.ts';
import { storeDrop } from './drops.ts';
import { lastLines } from './reading.ts';
import type { Records } from './records.ts';
import { matchingLines } from './search.ts';
import { shellFor } from './shell.ts';
import type { Terminals } from './terminals.ts';
import { waitInTerminal } from './waiting.ts';

/** Any of these may submit a line, complete it or edit it. */
const CONTROL = /\p{Cc}/u;
const INTERRUPT = '\x03';

export function folderFor(caller: Caller, cwd = '.') {
  if (caller.kind === 'person') return resolveFolder(cwd);
  if (caller.cwd.startsWith('/')) return resolveFolder(cwd, caller.cwd);
  throw new SkerryError(
    'FORBIDDEN',
    `You work in ${caller.cwd}, and this would act on the machine that Skerry runs on. Use your own shell.`,
  );
}

function starting({ command, cwd }: Pick<Terminal, 'command' | 'cwd'>): Subject {
  return command === undefined
    ? { type: 'text', lead: 'Wants to open a shell', text: cwd }
    : { type: 'command', command, cwd };
}

type Parts = {
  kernel: Kernel;
  records: Records;
  terminals: Terminals;
  settings: () => Settings;
  environmentFor: (caller: Caller, given?: Env) => Promise<Env>;
};

export function createHandlers({ kernel, records, terminals, settings, environmentFor }: Parts): Handlers<'terminal'> {
  /** An agent's own terminal counts as the person's, or the agent could answer its own dialogs. */
  function controlled(id: string, caller: Caller) {
    const terminal = records.get(id);
    if (caller.kind === 'person' || (terminal.owner === caller.id && !terminal.agentId)) return terminal;
    throw new SkerryError(
      'FORBIDDEN',
      `You did not open ${id}, so you may only read it. Open your own with terminal.open.`,
    );
  }

  function plain(id: string, caller: Caller) {
    const terminal = controlled(id, caller);
    if (!terminal.agentId) return terminal;
    throw new SkerryError(
      'BAD_REQUEST',
      `${id} belongs to the agent ${terminal.agentId}. Use the agent actions on that id.`,
    );
  }

  return {
    'terminal.open': {
      intent: ({ command, cwd }, { caller }) => starting({ command, cwd: folderFor(caller, cwd) }),
      async run({ command, cwd, title, cols, rows, env: given }, { caller }) {
        const id = newId('t');
        const env = await environmentFor(caller, given);
        const shell = shellFor(command, env, settings().shell);
        await terminals.open(
          {
            id,
            command,
            cols,
            rows,
            cwd: folderFor(caller, cwd),
            title: title ?? shell.title,
            owner: idOf(caller),
            sandbox: records.sandboxOf(caller),
          },
          { ...shell, env },
          caller,
        );
        return { id };
      },
    },

    'terminal.write': {
      // Plain text only builds a line up. The whole line is judged when a key comes that could run it.
      intent({ id, data }, { caller }) {
        const { cwd, status } = controlled(id, caller);
        if (status === 'exited') throw new SkerryError('STALE', `The program in ${id} has exited. Restart it first.`);
        if (caller.kind === 'person' || data === INTERRUPT || !CONTROL.test(data)) return undefined;
        return {
          type: 'command',
          command: (records.typedLine(id) + data).replaceAll(/\r\n?/g, '\n').replace(/\n$/, ''),
          cwd,
        };
      },
      run({ id, data }, { caller }) {
        if (caller.kind !== 'person') {
          const line = records.typedLine(id) + data;
          records.setTypedLine(
            id,
            data === INTERRUPT ? '' : line.slice(Math.max(line.lastIndexOf('\r'), line.lastIndexOf('\n')) + 1),
          );
        }
        return terminals.write(id, data, caller);
      },
    },

    async 'terminal.read'({ id, lines }, { caller }) {
      const enoughChars = caller.kind === 'person' ? Infinity : MAX_DISCLOSED_CHARS;
      const live = await terminals.live(id);
      const found =
        lines === undefined
          ? await live.look((screen) => screen.lines('screen'))
          : await lastLines(live, () => terminals.history(id), lines, enoughChars);
      return { text: found.join('\n') };
    },

    'terminal.wait': async (input, { caller, signal }) =>
      waitInTerminal(
        await terminals.live(input.id),
        () => terminals.history(input.id),
        () => records.get(input.id),
        kernel.events.subscribe,
        {
          ...input,
          signal,
          runStart: records.runStart(input.id),
          isSeenIn: (shown) => kernel.reveals(caller, shown, input.text ?? ''),
        },
      ),

    'terminal.list': () => ({ terminals: records.list() }),

    async 'terminal.search'({ query, id: only, limit }, { caller, signal }) {
      const matches = [];
      const searched = only === undefined ? records.list().toReversed() : [records.get(only)];
      for (const history of await Promise.all(searched.map(({ id }) => terminals.history(id)))) {
        const { id, status } = records.find(history.id) ?? {};
        if (id === undefined) continue;
        // One that runs is indexed whenever it falls quiet.
        if (status === 'exited' && kernel.searchIndex.newest(id)?.end !== history.end) terminals.index(id);
        for await (const text of matchingLines(history, kernel.searchIndex, query, signal)) {
          if (!kernel.reveals(caller, text, query)) continue;
          if (matches.length === limit) return { matches, more: true };
          matches.push({ id, text });
        }
      }
      return { matches, more: false };
    },

    'terminal.resize': ({ id, ...size }, { caller }) => terminals.resize(controlled(id, caller).id, size, caller),

    'terminal.rename': ({ id, title }, { caller }) => records.update(controlled(id, caller).id, { title }, caller),

    'terminal.keep': ({ id, restore }, { caller }) => records.update(controlled(id, caller).id, { restore }, caller),

    'terminal.drop': (drop) => storeDrop(kernel.home, { ...drop, id: records.get(drop.id).id }),

    'terminal.restart': {
      intent({ id }, { caller }) {
        const { command, cwd } = plain(id, caller);
        return starting({ command, cwd: resolveFolder(cwd) });
      },
      async run({ id, env: given }, { caller }) {
        const before = (await kernel.keeper.request('environment', { id })).env;
        const env = before ?? (await environmentFor(caller, given));
        await terminals.restart(id, { ...shellFor(records.get(id).command, env, settings().shell), env }, caller);
      },
    },

    'terminal.close': ({ id }, { caller }) => terminals.close(controlled(id, caller).id),

    'terminal.remove': ({ id }, { caller }) => terminals.remove(plain(id, caller).id, caller),
  };
}
