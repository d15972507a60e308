import { spawn } from 'node:child_process';
import { findProgram, foldersOnPath } from '../platform/folders.ts';

function openerFor({ PATH, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, SSH_CONNECTION }: NodeJS.ProcessEnv) {
  const onLinux = WSL_DISTRO_NAME ? 'wslview' : (DISPLAY || WAYLAND_DISPLAY) && 'xdg-open';
  const name = process.platform === 'darwin' ? !SSH_CONNECTION && 'open' : onLinux;
  return name ? findProgram(name, foldersOnPath(PATH)) : undefined;
}

/** False where there is no display, or nothing to open a link with. */
export function openInBrowser(url: string) {
  const opener = openerFor(process.env);
  if (opener) spawn(opener, [url], { detached: true, stdio: 'ignore' }).unref();
  return opener !== undefined;
}
