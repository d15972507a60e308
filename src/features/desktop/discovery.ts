/** Proposes a profile, from fixed places in the person's home. It runs nothing, and lists no folder. */
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Parts } from './parts.ts';

/** Single files only: a program's folder also holds its history, and often its sign-ins. */
const PLACES = {
  Git: ['.gitconfig', '.config/git/config', '.config/git/ignore'],
  Shell: ['.bashrc', '.bash_aliases', '.zshrc', '.inputrc', '.config/fish/config.fish'],
  Editors: ['.vimrc', '.config/nvim/init.lua', '.config/nvim/init.vim', '.nanorc', '.emacs', '.editorconfig'],
  'VS Code': ['.config/Code/User/settings.json', '.config/Code/User/keybindings.json'],
  tmux: ['.tmux.conf', '.config/tmux/tmux.conf'],
  GTK: ['.gtkrc-2.0', '.config/gtk-3.0/settings.ini', '.config/gtk-4.0/settings.ini'],
  Qt: ['.config/kdeglobals', '.config/qt5ct/qt5ct.conf', '.config/qt6ct/qt6ct.conf'],
  'Fonts and keys': ['.config/fontconfig/fonts.conf', '.Xresources', '.XCompose'],
  'Default apps': ['.config/mimeapps.list'],
};

/** All of a file is checked for secrets, so one that is larger is left out. */
const MAX_BYTES = 64 * 1024;

export async function discover({ kernel, guard, settings }: Parts) {
  async function problemOf(file: string, size: number) {
    const { verdict, reason } = guard.check([{ type: 'read', path: file }], kernel.home.files);
    if (verdict !== 'allow') return reason;
    if (size > MAX_BYTES) return 'It is too large to check';
    const text = await readFile(file, 'utf8').catch(() => undefined);
    if (text === undefined) return 'It cannot be read';
    return kernel.masker.mask(text) === text ? undefined : 'It seems to hold a secret';
  }

  const found = [];
  for (const [program, paths] of Object.entries(PLACES))
    for (const path of paths) {
      const file = join(homedir(), path);
      const facts = await stat(file).catch(() => undefined);
      if (facts?.isFile()) found.push({ program, path, problem: await problemOf(file, facts.size) });
    }

  const { desktopProfiles } = settings();
  let name = 'mine';
  for (let count = 2; Object.hasOwn(desktopProfiles, name); count++) name = `mine-${count}`;
  const paths = found.flatMap(({ path, problem }) => (problem ? [] : path));
  return { found, name, profiles: { ...desktopProfiles, ...(paths.length > 0 && { [name]: paths }) } };
}
