/** Files that go into a desktop and come out, and what takes them away again. */
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import type { desktopFileActions } from '../../contract/desktop-files.ts';
import type { Entry } from '../../contract/desktop-wire.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Call, HandlersOf } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { listTree, partsOf, withOpen } from '../../platform/file-trees.ts';
import { expandTilde, isWithin } from '../../platform/folders.ts';
import { folderFor } from '../terminals/index.ts';
import { createCollecting, destinationFor, FILE_WORK_MS } from './collecting.ts';
import { taskOf, type Parts } from './parts.ts';
import type { Worker } from './sessions.ts';

/** An entry, and the real path that it is read from. */
type Parcel = Entry & { from: string };

const slowly = { timeoutMs: FILE_WORK_MS };

/** What `source` holds, under the name `as`. */
async function parcelsOf(source: string, as: string, signal: AbortSignal) {
  const [base, name] = [dirname(source), basename(source)];
  return (await listTree(base, name, signal)).map((entry): Parcel => ({
    ...entry,
    from: join(base, entry.path),
    path: as + entry.path.slice(name.length),
  }));
}

const entryOf = ({ from: _, ...entry }: Parcel): Entry => entry;

async function send(ask: Worker['call'], id: string, parcels: Parcel[], signal: AbortSignal) {
  for (const parcel of parcels) {
    const receive = (body?: Buffer) => ask('receive', { id, entry: entryOf(parcel) }, { body, signal });
    await receive();
    if (parcel.kind !== 'file') continue;
    await withOpen(parcel.from, async (file) => {
      for await (const part of partsOf(file)) await receive(part);
    });
  }
}

export function fileHandlers({
  kernel,
  guard,
  settings,
  sandboxOf,
  isConfined,
  sessions,
  usable,
  reader,
  drive,
}: Parts) {
  const collecting = createCollecting(kernel.db);

  function withinReach(path: string, caller: Caller) {
    const project = sandboxOf(caller);
    if (project === undefined || isWithin(path, project)) return path;
    throw new SkerryError('FORBIDDEN', `${path} is outside your sandbox. Use a path in ${project}.`);
  }

  const absolute = (path: string, caller: Caller) => resolve(folderFor(caller), expandTilde(path));

  /** Sending is out of the apps' sight, and can be repeated. Only what `finish` does needs a turn. */
  async function deliver<Result>(
    id: string,
    parcels: Parcel[],
    call: Call,
    finish: (arrival: string) => Promise<Result>,
  ) {
    const arrival = newId('c');
    try {
      await send(reader(id, call.caller), arrival, parcels, call.signal);
      return await finish(arrival);
    } finally {
      await sessions
        .ask(id)('discard', { id: arrival })
        .catch(() => undefined);
    }
  }

  async function handIn(kind: 'copy' | 'install', { id, path, task }: Fields<'desktop.give'>, call: Call) {
    const { caller, signal } = call;
    usable(id, caller);
    const named = absolute(path, caller);
    if (!existsSync(named)) throw new SkerryError('NOT_FOUND', `${named} does not exist.`);
    const source = withinReach(realpathSync(named), caller);
    if (caller.kind !== 'person') {
      const subject = () =>
        ({ type: 'text', lead: `Wants to copy this into the desktop ${id}`, text: source }) as const;
      const { refusal } = await guard.pass(
        { from: caller, stage: 'gate', deeds: [{ type: 'read', path: source }], subject },
        signal,
      );
      if (refusal) throw refusal;
    }
    const parcels = await parcelsOf(source, basename(named), signal);
    if (kind === 'install' && !parcels.some((each) => each.kind === 'file' && each.mode & 0o100))
      throw new SkerryError('BAD_REQUEST', `${named} holds no program. Unpack it, or make it executable.`);
    return deliver(id, parcels, call, (arrival) =>
      drive(id, { ...call, what: kind, epoch: 'any' }, async (ask) => {
        const placed = await ask(
          'place',
          { id: arrival, kind, task: taskOf(caller, task), entries: parcels.map(entryOf) },
          slowly,
        );
        return { path: placed.path, install: arrival };
      }),
    );
  }

  /** The files that a profile names. A credential is never among them. */
  async function settingsIn(profile: string, signal: AbortSignal) {
    const { desktopProfiles } = settings();
    const paths = Object.hasOwn(desktopProfiles, profile) ? desktopProfiles[profile] : undefined;
    if (!paths) {
      const names = Object.keys(desktopProfiles).join(', ') || 'none';
      throw new SkerryError('NOT_FOUND', `The desktopProfiles setting has no ${profile}. It has: ${names}.`);
    }
    const parcels = new Map<string, Parcel>();
    for (const path of paths.map((each) => join(each.replace(/^~\//, '')).replace(/\/$/, ''))) {
      const named = join(homedir(), path);
      if (!existsSync(named))
        throw new SkerryError('NOT_FOUND', `The profile ${profile} names ${named}, which does not exist.`);
      const { verdict, reason } = guard.check([{ type: 'read', path: named }], kernel.home.files);
      if (verdict !== 'allow') throw new SkerryError('DENIED', `The profile ${profile} names ${named}. ${reason}`);
      for (const parcel of await parcelsOf(realpathSync(named), path, signal))
        if (parcel.kind === 'file') parcels.set(parcel.path, parcel);
    }
    return [...parcels.values()];
  }

  /** A preview is a read, so it takes no turn. */
  const perform = <Result>(
    id: string,
    what: string,
    preview: boolean | undefined,
    call: Call,
    work: (ask: Worker['call']) => Promise<Result>,
  ) => (preview ? work(reader(id, call.caller)) : drive(id, { ...call, what, epoch: 'any' }, work));

  const destination = ({ path, to = '.' }: Fields<'desktop.collect'>, caller: Caller) =>
    withinReach(destinationFor(path, absolute(to, caller) + (to.endsWith('/') ? '/' : '')), caller);

  return {
    'desktop.give': async (fields, call) => ({ path: (await handIn('copy', fields, call)).path }),
    'desktop.install': (fields, call) => handIn('install', fields, call),
    'desktop.collect': {
      intent: (fields, { caller }) => ({
        type: 'edit',
        path: destination(fields, caller),
        diff: `@@ -0,0 +1 @@\n+A copy of ${JSON.stringify(fields.path)} from the desktop ${usable(fields.id, caller).id}`,
      }),
      run: (fields, { caller, signal }) =>
        collecting.collect(fields.id, fields.path, destination(fields, caller), reader(fields.id, caller), signal),
    },
    'desktop.cleanup': ({ id, task, preview }, call) =>
      perform(id, 'cleanup', preview, call, async (ask) =>
        ask('cleanup', { task: taskOf(call.caller, task), collected: await collecting.checked(id), preview }, slowly),
      ),
    'desktop.restore': ({ id, install }, call) =>
      perform(id, 'restore', false, call, (ask) => ask('restore', { install })),
    async 'desktop.apply'({ id, profile, preview }, call) {
      if (isConfined(call.caller))
        throw new SkerryError('FORBIDDEN', 'A profile may hold what is hidden from you. Ask the person to apply it.');
      const parcels = await settingsIn(profile, call.signal);
      return deliver(id, preview ? [] : parcels, call, (arrival) =>
        perform(id, 'apply', preview, call, (ask) =>
          ask('apply', { id: arrival, entries: parcels.map(entryOf), preview }, slowly),
        ),
      );
    },
    'desktop.rollback': ({ id, preview }, call) =>
      perform(id, 'rollback', preview, call, (ask) => ask('rollback', { preview }, slowly)),
  } satisfies HandlersOf<Omit<typeof desktopFileActions, 'desktop.setup' | 'desktop.discover'>>;
}
