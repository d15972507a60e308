/** What a desktop's handlers share: who may use a desktop, and the one way in which it is changed. */
import { join } from 'node:path';
import { idOf, type Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Subject } from '../../contract/inbox.ts';
import type { Settings } from '../../contract/settings.ts';
import type { Call } from '../../kernel/handlers.ts';
import type { Change } from '../../kernel/hold.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { GuardFeature } from '../guard/index.ts';
import type { SavedTools } from '../saved-tools/index.ts';
import { createGallery } from './gallery.ts';
import { createRecords } from './records.ts';
import { createSessions, type Worker } from './sessions.ts';

export type Neighbours = {
  settings: () => Settings;
  guard: GuardFeature;
  savedTools: SavedTools;
  /** The project that a caller is confined to, if any. */
  sandboxOf: (caller: Caller) => string | undefined;
};

/** Two sessions of one outside CLI must not clean up each other's things. */
export const taskOf = (caller: Caller, given?: string) =>
  given ??
  (caller.kind === 'person' ? [caller.via ?? idOf(caller), caller.session].filter(Boolean).join(' ') : idOf(caller));

export function createParts(kernel: Kernel, neighbours: Neighbours) {
  const records = createRecords(kernel);
  const sessions = createSessions(kernel, records);

  /** In a sandbox, or on another machine. Whatever runs in any other desktop would be a way out of there. */
  const isConfined = (caller: Caller) =>
    caller.kind !== 'person' && (neighbours.sandboxOf(caller) !== undefined || !caller.cwd.startsWith('/'));

  function usable(id: string, caller: Caller) {
    const desktop = records.get(id);
    if (desktop.offline || !isConfined(caller)) return desktop;
    throw new SkerryError('FORBIDDEN', `${id} reaches further than you may. Start a desktop of your own.`);
  }

  /** The worker is met before the epoch is checked, and is then the one that acts, so the two cannot differ. */
  async function drive<Result>(
    id: string,
    change: Change,
    work: (call: Worker['call'], signal: AbortSignal) => Promise<Result>,
  ) {
    usable(id, change.caller);
    const met = await sessions.workerOf(id);
    return kernel.leases.get(id).drive(change, ({ signal, begin }) =>
      work((name, input, options) => {
        begin();
        return met.call(name, input, { signal, ...options });
      }, signal),
    );
  }

  return {
    ...neighbours,
    kernel,
    records,
    sessions,
    gallery: createGallery(kernel, records),
    isConfined,
    usable,
    drive,
    /** The guard knows this folder as the desktop's own. In an account or a container, it stands for the home there. */
    commandIntent: ({ id, command }: { id: string; command: string }, { caller }: Call): Subject => ({
      type: 'command',
      command,
      cwd: join(kernel.home.files, 'desktops', usable(id, caller).id, 'home'),
      desktop: records.get(id).title,
    }),
    /** For reads, which take no turn. */
    reader: (id: string, caller: Caller) => sessions.ask(usable(id, caller).id),
  };
}

export type Parts = ReturnType<typeof createParts>;
