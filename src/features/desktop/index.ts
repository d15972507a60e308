/** Hidden desktops: their records and sessions, and all that is done in one. The worker inside each only carries it out. */
import { idOf, isAutomated, type Caller } from '../../contract/caller.ts';
import type { Placement } from '../../contract/desktop.ts';
import { SkerryError } from '../../contract/errors.ts';
import { MAX_RUNNING_DESKTOPS } from '../../contract/limits.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { discover } from './discovery.ts';
import { fileHandlers } from './files.ts';
import { frameHandler } from './frame.ts';
import { jobHandlers } from './jobs.ts';
import { createParts, type Neighbours } from './parts.ts';
import { placeOf } from './placements.ts';
import type { Row } from './records.ts';
import { seeingHandlers } from './seeing.ts';
import { watch } from './watching.ts';

/** Vision models take this whole, so a point in a screenshot is that point on the screen. */
const DEFAULT_SIZE = { width: 1280, height: 800 };

export async function startDesktops(kernel: Kernel, neighbours: Neighbours) {
  const parts = createParts(kernel, neighbours);
  const { records, sessions, gallery, settings, isConfined, usable } = parts;

  function plan(given: Fields<'desktop.start'>, caller: Caller): Row {
    const { desktopPlacement, desktopAccount, desktopImage } = settings();
    const { offline = isConfined(caller), width = DEFAULT_SIZE.width, height = DEFAULT_SIZE.height } = given;
    const usual = process.platform === 'linux' && !offline ? desktopPlacement : 'container';
    const { placement = usual, title = caller.kind === 'person' ? 'Desktop' : `Desktop of ${caller.name}` } = given;
    if (isConfined(caller) && !(offline && placement === 'container'))
      throw new SkerryError('FORBIDDEN', 'From a sandbox or another machine, a desktop must be an offline container.');
    if (offline && placement !== 'container') throw new SkerryError('BAD_REQUEST', 'Only a container can be offline.');
    const sites: Record<Placement, string> = { home: '', account: desktopAccount, container: desktopImage };
    return {
      id: newId('d'),
      title,
      owner: idOf(caller),
      placement,
      site: sites[placement],
      offline,
      status: 'stopped',
      width,
      height,
    };
  }

  /** Its apps may hold others' work, so only its owner and the person end a desktop, and no agent while the person drives. */
  function owned(id: string, caller: Caller) {
    const { owner } = usable(id, caller);
    if (caller.kind !== 'person' && owner !== caller.id)
      throw new SkerryError('FORBIDDEN', `You did not start ${id}, so you may not end or rename it. Ask the person.`);
    kernel.leases.get(id).refuseIfHeld(caller);
    return id;
  }

  /** A command that someone waits for keeps agents from ending its desktop. */
  async function vacated(id: string, caller: Caller) {
    if (records.get(owned(id, caller)).status !== 'running' || !isAutomated(caller)) return;
    const { jobs } = await sessions.ask(id)('jobs', {});
    const run = jobs.find(({ kind, status }) => kind === 'run' && status === 'running');
    if (run) throw new SkerryError('BUSY', `The command ${run.id} still runs in ${id}. Wait for it, or use job.stop.`);
  }

  const handlers: Handlers<'desktop' | 'job' | 'screenshot'> = {
    ...seeingHandlers(parts),
    ...jobHandlers(parts),
    ...fileHandlers(parts),
    ...gallery.handlers,
    'desktop.discover': () => discover(parts),
    async 'desktop.start'({ id, ...given }, { caller }) {
      if (id !== undefined && Object.keys(given).length > 0)
        throw new SkerryError('BAD_REQUEST', 'A desktop starts again as it was, so give only its `id`.');
      const row = id === undefined ? plan(given, caller) : usable(id, caller);
      const { problem } = await placeOf(row, kernel.home).examine();
      if (problem) {
        const next =
          row.placement === 'home' ? '' : ` The person sets it up with \`skerry desktop setup ${row.placement}\`.`;
        throw new SkerryError('UNAVAILABLE', problem + next);
      }
      if (
        row.status === 'stopped' &&
        records.all().filter(({ status }) => status !== 'stopped').length >= MAX_RUNNING_DESKTOPS
      )
        throw new SkerryError('BUSY', `${MAX_RUNNING_DESKTOPS} desktops run. Use one of them, or stop one.`);
      if (id === undefined) records.save(row, caller);
      sessions.register(row.id);
      return { id: row.id, home: (await sessions.start(row.id, caller)).home };
    },
    'desktop.frame': frameHandler(parts),
    'desktop.list': () => ({ desktops: records.list() }),
    'desktop.rename': ({ id, title }, { caller }) => records.update(owned(id, caller), { title }, caller),
    'desktop.stop': ({ id }, { caller }) => vacated(id, caller).then(() => sessions.stop(id, caller)),
    'desktop.remove': ({ id }, { caller }) =>
      vacated(id, caller)
        .then(() => sessions.remove(id, caller))
        .then(gallery.sweep),
    'desktop.recover': ({ id }, { caller }) => kernel.leases.get(usable(id, caller).id).recover(caller),
    async 'desktop.setup'({ placement }, { caller }) {
      const { problem, ...commands } = await placeOf(plan({ placement }, caller), kernel.home).examine();
      return { ready: !problem, problem, ...commands };
    },
  };

  kernel.screens.offer('d', (id, peer) => watch(parts, id, peer));
  await Promise.all(records.all().map(sessions.reconcile));
  return { handlers, list: records.list };
}
