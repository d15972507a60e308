/**
 * The helper for the person's own windows, on cua-driver. It is a process of its own, so that a new one can take up a
 * permission that was just granted. Every act goes to the window in the background, or is refused.
 */
import { Socket } from 'node:net';
import { SkerryError } from '../../contract/errors.ts';
import type { WindowCalls, WindowStep } from '../../contract/window.ts';
import { serveCalls } from '../../platform/calls.ts';
import { runSteps } from '../steps.ts';
import { readSnapshot, type Snapshot } from './snapshot.ts';

type Target = Parameters<WindowCalls['look']>[0];
type Listed = { window_id: number; pid?: number; app_name: string; title: string };

/** The library may write to standard output. */
const WIRE_FD = 3;

/** On X11 an open popup takes the whole keyboard, whoever has the focus. */
const POPUPS = new Set(process.platform === 'linux' ? ['menu', 'combobox'] : []);

/** The library's names for keys that a browser's steps call otherwise. */
const KEY_NAMES = new Map([
  ['control', 'ctrl'],
  ['meta', process.platform === 'darwin' ? 'cmd' : 'super'],
]);

const NEEDS = {
  accessibility: 'Allow Accessibility for the app that started Skerry, in System Settings under Privacy & Security',
  screen_recording:
    'Allow Screen Recording for the app that started Skerry, in System Settings under Privacy & Security',
  x11: 'Skerry sees no X11 display. Run `skerry quit`, then start it from your desktop',
};

async function main() {
  const library = await import('@trycua/cua-driver');
  const driver = library.CuaDriver.create(undefined);

  async function invoke<Reply>(tool: string, input: object) {
    const {
      isError,
      errorCode,
      text,
      structuredJson = '{}',
      images,
    } = await driver.callTool(tool, JSON.stringify(input));
    if (errorCode === 'background_unavailable')
      throw new SkerryError(
        'BAD_REQUEST',
        'This app takes that only with the focus. Use a click on a ref, or a menu step.',
      );
    if (isError) throw new SkerryError('STALE', `${text.split('\n')[0]}`);
    return { ...(JSON.parse(structuredJson) as Reply), images };
  }

  const aimAt = ({ pid, windowId }: Target) => ({ pid, window_id: Number(windowId) });
  const read = async (target: Target) =>
    readSnapshot(
      await invoke<Snapshot>('get_window_state', { ...aimAt(target), include_screenshot: false, tree_format: 'both' }),
    );

  async function run(target: Target, step: WindowStep, signal: AbortSignal) {
    if (step.do === 'menu') return invoke('invoke_menu', { ...aimAt(target), path: step.text.split(' > ') });
    const found = step.ref === undefined ? undefined : (await read(target)).targets.get(step.ref);
    if (step.ref !== undefined && !found)
      throw new SkerryError('STALE', `${step.ref} is not in the window. Look again.`);
    signal.throwIfAborted();
    const aim = { ...aimAt(target), element_token: found?.token, delivery_mode: 'background' };
    if (step.do === 'type') return invoke('set_value', { ...aim, value: step.text });
    if (step.do === 'scroll') {
      if (step.dy === 0) return undefined;
      return invoke('scroll', { ...aim, direction: step.dy < 0 ? 'up' : 'down', amount: Math.abs(step.dy) });
    }
    if (step.do === 'press') {
      const keys = step.text
        .toLowerCase()
        .split(/\+(?=.)/)
        .map((key) => KEY_NAMES.get(key) ?? key.replace(/^arrow/, ''));
      return invoke('press_key', { ...aim, key: keys.pop(), modifiers: keys });
    }
    if (POPUPS.has(found?.role ?? ''))
      throw new SkerryError(
        'BAD_REQUEST',
        "Opening it would take the person's keyboard. Use a menu step, or type the value.",
      );
    return invoke('click', aim);
  }

  // It would draw a second pointer on the person's screen.
  await invoke('set_agent_cursor_enabled', { enabled: false }).catch(() => undefined);

  await serveCalls<WindowCalls>(new Socket({ fd: WIRE_FD }), {
    async list({ mayPrompt }) {
      if (mayPrompt && process.platform === 'darwin') library.requestMacOsPermissions();
      const has = await invoke<Record<string, unknown>>('check_permissions', { prompt: false });
      const [, advice] = Object.entries(NEEDS).find(([need]) => has[need] === false) ?? [];
      if (advice) throw new SkerryError('UNAVAILABLE', `${advice}, and try again.`);
      const { windows } = await invoke<{ windows: Listed[] }>('list_windows', {});
      return {
        windows: windows.flatMap(({ window_id: id, pid, app_name: app, title }) =>
          pid && pid !== process.pid ? { windowId: String(id), pid, app, title } : [],
        ),
      };
    },
    look: async (target) => ({ elements: (await read(target)).elements }),
    async capture(target) {
      type Size = { screenshot_width: number; screenshot_height: number };
      const shot = await invoke<Size>('get_window_state', { ...aimAt(target), include_accessibility_tree: false });
      const [picture] = shot.images;
      if (!picture) throw new SkerryError('STALE', 'The window gives no picture. It may be minimized.');
      return {
        image: picture.dataBase64,
        mimeType: picture.mimeType,
        width: shot.screenshot_width,
        height: shot.screenshot_height,
      };
    },
    act: ({ steps, ...target }, signal) => runSteps(steps, (step) => run(target, step, signal), signal),
  });
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
