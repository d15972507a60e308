import { spawn } from 'node:child_process';
import { findProgram, foldersOnPath } from '../platform/folders.ts';

/** WSL may keep Windows' folders off PATH, and few distributions have wslview. */
const IN_WSL = [
  ...['', '/mnt/c/Windows/System32/'].map((folder) => [`${folder}rundll32.exe`, 'url.dll,FileProtocolHandler']),
  ['wslview'],
];

function openersFor({ DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, SSH_CONNECTION }: NodeJS.ProcessEnv) {
  if (process.platform === 'darwin') return SSH_CONNECTION ? [] : [['open']];
  if (WSL_DISTRO_NAME) return IN_WSL;
  return DISPLAY || WAYLAND_DISPLAY ? [['xdg-open']] : [];
}

/** False where there is no display, or nothing to open a link with. */
export function openInBrowser(url: string) {
  for (const [name = '', ...args] of openersFor(process.env)) {
    const opener = findProgram(name, foldersOnPath(process.env.PATH));
    if (!opener) continue;
    // WSL may be set to run no program of Windows'. The link is printed as well.
    spawn(opener, [...args, url], { detached: true, stdio: 'ignore' })
      .on('error', () => undefined)
      .unref();
    return true;
  }
  return false;
}
