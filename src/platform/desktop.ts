/** The person's desktop: its notifications, and its sleep. */
import { execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';

type Notification = { title: string; text: string; sound: boolean };
type Command = [file: string, ...args: string[]];

const isMac = process.platform === 'darwin';

/** D-Bus waits 25 s for a notification service that is not there. */
const NOTIFY_TIMEOUT_MS = 10_000;

/** The script is fixed, and the texts are its arguments. */
function osascript({ title, text, sound }: Notification): Command {
  const show = `display notification (item 2 of argv) with title (item 1 of argv)${sound ? ' sound name "Glass"' : ''}`;
  return ['osascript', '-e', 'on run argv', '-e', show, '-e', 'end run', '--', title, text];
}

/** notify-send reads backslash escapes in the body, and the desktop then reads it as markup. */
function notifySend({ title, text, sound }: Notification): Command {
  const body = text.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const hint = sound ? 'string:sound-name:message-new-instant' : 'boolean:suppress-sound:true';
  return ['notify-send', '--app-name=Skerry', `--hint=${hint}`, '--', title, body];
}

export async function notify(notification: Notification) {
  const [file, ...args] = (isMac ? osascript : notifySend)(notification);
  await promisify(execFile)(file, args, { timeout: NOTIFY_TIMEOUT_MS });
}

/**
 * Keeps the machine awake until the returned function is called. The hold lasts as long as a `cat` that reads from
 * us, so it also ends when we are killed.
 */
export function holdAwake(onFailure: (reason: string) => void) {
  const [file, ...args]: Command = isMac
    ? ['caffeinate', '-i']
    : ['systemd-inhibit', '--what=sleep', '--who=Skerry', '--why=Agents are working'];
  const holder = spawn(file, [...args, 'cat'], { stdio: ['pipe', 'ignore', 'pipe'] });
  holder.on('error', ({ message }) => onFailure(message));
  holder.stderr.on('data', (bytes: Buffer) => onFailure(bytes.toString().trim()));
  return () => void holder.stdin.destroy();
}
