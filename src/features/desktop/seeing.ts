/** Seeing a desktop and acting on it. */
import { idOf } from '../../contract/caller.ts';
import { DesktopStep, type desktopActions } from '../../contract/desktop.ts';
import { linesOf } from '../../contract/element-lines.ts';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { changesBetween, findIn, matcherOf, NOTHING_CHANGED, pageOf } from '../../contract/outline.ts';
import type { Fields } from '../../contract/registry.ts';
import type { Call, HandlersOf } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { taskOf, type Parts } from './parts.ts';

const UNTIL_MS = 10_000;

/** A hundred slow drags, or a long text into a slow app. */
const ACT_MS = 10 * 60 * 1000;

/** Views that callers last got, from which their changes are told. */
const KEPT_VIEWS = 200;

const NO_WINDOW = 'No window is open. Open an app with desktop.open.';

type Verb = 'open' | 'close' | 'look' | 'act' | 'screenshot' | 'windows' | 'apps' | 'wait' | 'status';

export function seeingHandlers({ kernel, sessions, gallery, usable, reader, drive, commandIntent, savedTools }: Parts) {
  const seen = new Map<string, string[]>();
  const keyOf = (id: string, { caller }: Call) => `${id} ${idOf(caller)}`;

  /** The sighting is noted first, so that whatever comes between it and the reading makes it stale. */
  async function sight(id: string, { caller }: Call) {
    await sessions.workerOf(usable(id, caller).id);
    kernel.leases.get(id).observe(caller);
  }

  async function read(id: string, call: Call, window?: string) {
    const { elements } = await reader(id, call.caller)('look', { window }, { signal: call.signal });
    // Masked here already, or `find` and `until` could spell a secret out.
    return call.caller.kind === 'person' ? linesOf(elements) : kernel.disclose(linesOf(elements));
  }

  function remember(id: string, call: Call, lines: string[]) {
    seen.delete(keyOf(id, call));
    seen.set(keyOf(id, call), lines);
    for (const key of seen.keys()) if (seen.size > KEPT_VIEWS) seen.delete(key);
  }

  /** What changed since this caller last saw it, or all of it if that is shorter. */
  function news(id: string, call: Call, lines: string[]) {
    const before = seen.get(keyOf(id, call));
    remember(id, call, lines);
    const changes = before && changesBetween(before, lines);
    if (changes?.length === 0) return NOTHING_CHANGED;
    return pageOf(changes && changes.length < lines.length ? changes : lines) || NO_WINDOW;
  }

  /** The change was made, so a failure to look afterwards must not pass for its own. */
  const afterwards = <Reply>(reply: Promise<Reply>) =>
    reply.catch((error: unknown) => ({
      view: `It was done, but what came of it cannot be shown: ${messageOf(error)}`,
    }));
  const changes = (id: string, call: Call) =>
    afterwards(read(id, call).then((lines) => ({ view: news(id, call, lines) })));

  async function waitFor({ id, text, gone = false, timeoutMs }: Fields<'desktop.wait'>, call: Call) {
    for (const deadline = Date.now() + timeoutMs; ;) {
      const lines = await read(id, call);
      const isMet = lines.some(matcherOf(text)) !== gone;
      if (isMet || Date.now() >= deadline) return { lines, timedOut: !isMet };
      await reader(id, call.caller)('stir', {}, { signal: call.signal });
    }
  }

  async function screenshot({ id, ...wanted }: Fields<'desktop.screenshot'>, { caller, signal }: Call) {
    const wasHeld = kernel.leases.isHeld(id);
    const { body, ...size } = await reader(id, caller)('capture', wanted, { signal });
    const shape = { mimeType: `image/${wanted.format}`, ...size };
    // While the person drives, the screen may show what is theirs alone. The reply does not wait for the disk.
    if (!wasHeld && !kernel.leases.isHeld(id)) setImmediate(() => gallery.keep(id, body, shape, caller));
    return { image: body.toString('base64'), ...shape };
  }

  async function act(fields: Fields<'desktop.act'>, call: Call) {
    const { id, steps, app, until, epoch, waitMs, maxWidth, format } = fields;
    const what = [...new Set(steps.map((step) => step.do))].join(', ');
    const { repainted } = await drive(id, { ...call, what, epoch, waitMs }, (ask) =>
      ask('act', { steps, app }, { timeoutMs: ACT_MS }),
    );

    async function effect() {
      const waited = until === undefined ? undefined : await waitFor({ id, text: until, timeoutMs: UNTIL_MS }, call);
      const timedOut = waited?.timedOut;
      if (fields.screenshot) {
        const { area: _, ...picture } = await screenshot({ id, maxWidth, format }, call);
        return { ...picture, repainted, timedOut };
      }
      const view = news(id, call, waited?.lines ?? (await read(id, call)));
      const isUnseen = view === NOTHING_CHANGED && repainted;
      return {
        view: isUnseen
          ? `The picture changed at ${Object.values(repainted).join(' ')} (x y width height). In the tree: ${view}`
          : view,
        timedOut,
      };
    }
    return afterwards(effect());
  }

  async function frontApp(id: string, { caller }: Call) {
    const { windows } = await reader(id, caller)('windows', {});
    const front = windows.find(({ focused }) => focused) ?? windows[0];
    if (!front) throw new SkerryError('NOT_FOUND', NO_WINDOW);
    return front.app;
  }

  const toolLines = async (id: string, call: Call) => savedTools.linesFor(await frontApp(id, call).catch(() => ''));

  savedTools.offer('d', {
    sourceOf: frontApp,
    async lines(id, call) {
      await sight(id, call);
      const lines = await read(id, call);
      remember(id, call, lines);
      return lines;
    },
    async act(id, given, call) {
      const { data: step, error } = DesktopStep.safeParse(given);
      if (!step) throw new SkerryError('BAD_REQUEST', `That is no step for a desktop: ${error.issues[0]?.message}.`);
      const reply = await act({ id, steps: [step], format: 'png' }, call);
      return 'view' in reply ? (reply.view ?? '') : '';
    },
  });

  return {
    'desktop.open': {
      intent: commandIntent,
      async run({ id, command, task }, call) {
        const job = newId('j');
        const launch = { id: job, kind: 'app', command, task: taskOf(call.caller, task) } as const;
        await drive(id, { ...call, what: 'open', epoch: 'any' }, (ask) => ask('launch', launch));
        const { view } = await afterwards(sight(id, call).then(() => changes(id, call)));
        return { job, view: [view, ...(await toolLines(id, call))].join('\n') };
      },
    },
    async 'desktop.close'({ id, window, force }, call) {
      const { closed } = await drive(id, { ...call, what: 'close' }, (ask) => ask('close', { window, force }));
      return { closed, ...(await changes(id, call)) };
    },
    async 'desktop.look'({ id, window, find, page }, call) {
      await sight(id, call);
      const [lines, tools] = await Promise.all([read(id, call, window), toolLines(id, call)]);
      if (window === undefined) remember(id, call, lines);
      return { view: find === undefined ? pageOf([...lines, ...tools], page) || NO_WINDOW : findIn(lines, find, page) };
    },
    'desktop.act': act,
    'desktop.screenshot': (fields, call) => sight(fields.id, call).then(() => screenshot(fields, call)),
    async 'desktop.wait'(fields, call) {
      await sight(fields.id, call);
      const { lines, timedOut } = await waitFor(fields, call);
      return { timedOut, view: news(fields.id, call, lines) };
    },
    'desktop.windows': ({ id }, { caller }) => reader(id, caller)('windows', {}),
    'desktop.apps': ({ id }, { caller }) => reader(id, caller)('apps', {}),
    'desktop.status': ({ id }, { caller }) => reader(id, caller)('status', {}),
  } satisfies HandlersOf<Pick<typeof desktopActions, `desktop.${Verb}`>>;
}
