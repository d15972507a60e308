/** How Skerry's own browser is set up. */
import { existsSync, lstatSync, mkdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandOf, signalAll } from '../../platform/processes.ts';

/** The last daemon's browser ends when its pipe closes, and needs a moment to save its cookies. */
const HANDOVER_MS = 5000;

/** An embedded frame is never signed in, so allowing a site gives an agent nothing of the sites that it embeds. */
const PREFERENCES = { profile: { cookie_controls_mode: 1 }, credentials_enable_service: false };

const FLAGS = [
  // No window, and no port.
  '--headless=new --remote-debugging-pipe --no-startup-window --no-first-run --mute-audio --deny-permission-prompts',
  // No keyring prompt, and no connection of its own.
  '--password-store=basic --use-mock-keychain --disable-background-networking --disable-component-update --disable-sync',
  '--disable-default-apps --disable-extensions --disable-component-extensions-with-background-pages --disable-breakpad',
  // Every tab is in use, seen or not.
  '--disable-background-timer-throttling --disable-backgrounding-occluded-windows --disable-renderer-backgrounding',
  '--disable-back-forward-cache --disable-smooth-scrolling --allow-pre-commit-input --disable-hang-monitor',
  // With the first, tabs of one site would share a process, and hang together. With the second, each step would wait for a frame.
  '--disable-features=ProcessPerSiteUpToMainFrameThreshold,DeferRendererTasksAfterInput,PaintHolding,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying',
  // With no mouse attached, pages would otherwise lay themselves out for touch.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
].flatMap((line) => line.split(' '));

export const argumentsFor = (profile: string, ownPort: string) => [
  ...FLAGS,
  `--user-data-dir=${profile}`,
  // Skerry answers under these two names only, and no request of any kind can resolve them.
  `--host-resolver-rules=MAP localhost:${ownPort} ~NOTFOUND,MAP 127.0.0.1:${ownPort} ~NOTFOUND`,
  // Chromium refuses to run as root with its sandbox.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export async function prepareProfile(profile: string) {
  const preferences = join(profile, 'Default/Preferences');
  mkdirSync(join(profile, 'Default'), { recursive: true });
  if (!existsSync(preferences)) writeFileSync(preferences, JSON.stringify(PREFERENCES));

  const lock = join(profile, 'SingletonLock');
  if (!lstatSync(lock, { throwIfNoEntry: false })) return;
  const pid = Number(readlinkSync(lock).split('-').at(-1));
  const deadline = Date.now() + HANDOVER_MS;
  while (commandOf(pid).includes(`--user-data-dir=${profile}`)) {
    if (Date.now() > deadline) signalAll([pid], 'SIGKILL');
    await sleep(20);
  }
}
