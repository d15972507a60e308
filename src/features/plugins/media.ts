/** Folders of audio that the person grants. A plugin gets ids and names, and never a path. */
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { opendir } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { MAX_PLAYLIST_TRACKS, MAX_PLAYLISTS, MAX_TRACKS } from '../../contract/limits.ts';
import { routes } from '../../contract/routes.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { newId } from '../../kernel/ids.ts';
import { readPlainFile, resolveFolder } from '../../platform/folders.ts';
import { replaceFile } from '../../platform/home.ts';
import { hashOf } from '../../platform/secrets.ts';
import type { Parts } from './parts.ts';
import type { Installed } from './records.ts';

export const AUDIO_TYPES: Record<string, string> = {
  '.mp3': 'audio/mpeg',
  '.m4a': 'audio/mp4',
  '.aac': 'audio/aac',
  '.ogg': 'audio/ogg',
  '.opus': 'audio/ogg',
  '.flac': 'audio/flac',
  '.wav': 'audio/wav',
};

/** Under a plugin's own address. No file of a plugin's has a hidden part in its path. */
export const MEDIA_FOLDER = '.media/';

const PLAYLISTS = 'Playlists';
const MAX_ENTRIES = 10 * MAX_TRACKS;
const MAX_PLAYLIST_BYTES = 1024 * 1024;

type Library = { id: string; path: string };

const trackId = (library: Library, path: string) => hashOf(`${library.id} ${path}`).slice(0, 24);

/** Links and hidden entries are passed over. */
async function scan(root: string) {
  const files: string[] = [];
  let entries = 0;
  for (const folders = ['']; folders.length > 0;) {
    const folder = folders.pop() ?? '';
    for await (const entry of (await opendir(join(root, folder)).catch(() => undefined)) ?? []) {
      if (++entries > MAX_ENTRIES) return { files, more: true };
      if (entry.name.startsWith('.') || /[\r\n]/.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFile()) files.push(join(folder, entry.name));
    }
  }
  return { files: files.sort(), more: false };
}

export function createMedia({ kernel: { db }, records }: Parts) {
  const librariesOf = (id: string) =>
    db.all<Library>('SELECT id, path FROM libraries WHERE pluginId = ? ORDER BY path', id);

  function libraryOf(id: string, caller: Caller) {
    const library = librariesOf(records.ofCaller(caller).id).find((each) => each.id === id);
    if (!library) throw new SkerryError('NOT_FOUND', `There is no library ${id}. media.list gives their ids.`);
    return library;
  }

  async function describe({ key }: Installed, library: Library) {
    const { files, more } = await scan(library.path);
    const audio = files.filter((path) => parse(path).ext.toLowerCase() in AUDIO_TYPES);
    const tracks = db.transaction(() => {
      db.run('DELETE FROM tracks WHERE libraryId = ?', library.id);
      return audio.slice(0, MAX_TRACKS).map((path) => {
        const id = trackId(library, path);
        db.put('tracks', { id, libraryId: library.id, path });
        return {
          id,
          name: parse(path).name,
          album: basename(parse(path).dir),
          url: routes.plugin(key) + MEDIA_FOLDER + id,
        };
      });
    });
    return { id: library.id, name: basename(library.path), tracks, more: more || audio.length > MAX_TRACKS };
  }

  const pathOf = (library: Library, id: string) =>
    db.get<{ path: string }>('SELECT path FROM tracks WHERE id = ? AND libraryId = ?', id, library.id)?.path;

  function readPlaylist(library: Library, file: string) {
    const path = join(library.path, file);
    const lines = (readPlainFile(path, MAX_PLAYLIST_BYTES) ?? '').split(/[\r\n]+/).map((line) => line.trim());
    const ids = lines
      .filter((line) => line && !line.startsWith('#'))
      .slice(0, MAX_PLAYLIST_TRACKS)
      .map((line) => trackId(library, relative(library.path, resolve(dirname(path), line.replaceAll('\\', '/')))));
    return { name: parse(file).name, tracks: ids.filter((id) => pathOf(library, id)) };
  }

  const playlistsIn = async ({ path }: Library) => (await scan(path)).files.filter((file) => /\.m3u8?$/i.test(file));

  const handlers: Handlers<'media' | 'playlist'> & Pick<Handlers, 'plugin.grant'> = {
    'plugin.grant'({ id, folder, off }, { caller }) {
      if (!records.get(id).manifest.permissions.includes('media'))
        throw new SkerryError('BAD_REQUEST', `${id} does not ask for media.`);
      const path = off && !existsSync(folder) ? folder : resolveFolder(folder);
      if (off) db.run('DELETE FROM libraries WHERE pluginId = ? AND path = ?', id, path);
      else db.run('INSERT OR IGNORE INTO libraries VALUES (?, ?, ?)', newId('m'), id, path);
      records.update(id, {}, caller);
    },
    async 'media.list'(_, { caller }) {
      const plugin = records.ofCaller(caller);
      return { libraries: await Promise.all(librariesOf(plugin.id).map((library) => describe(plugin, library))) };
    },
    async 'playlist.list'({ library: id }, { caller }) {
      const library = libraryOf(id, caller);
      return {
        playlists: (await playlistsIn(library)).slice(0, MAX_PLAYLISTS).map((file) => readPlaylist(library, file)),
      };
    },
    async 'playlist.write'({ library: id, name, tracks }, { caller }) {
      const library = libraryOf(id, caller);
      const file = join(PLAYLISTS, `${name}.m3u8`);
      if (new Set([...(await playlistsIn(library)), file]).size > MAX_PLAYLISTS)
        throw new SkerryError('TOO_LARGE', `A library may have ${MAX_PLAYLISTS} playlists.`);
      const lines = tracks.map((track) => {
        const path = pathOf(library, track);
        if (path === undefined) throw new SkerryError('NOT_FOUND', `There is no track ${track} in that library.`);
        return join('..', path);
      });
      const folder = join(library.path, PLAYLISTS);
      mkdirSync(folder, { recursive: true });
      if (realpathSync(folder) !== folder)
        throw new SkerryError('FORBIDDEN', `${PLAYLISTS} is a link, which could lead out of the library.`);
      replaceFile(join(library.path, file), ['#EXTM3U', ...lines, ''].join('\n'));
    },
  };

  function trackFile({ id, manifest }: Installed, track: string) {
    const libraries = manifest.permissions.includes('media') ? librariesOf(id) : [];
    for (const library of libraries) {
      const path = pathOf(library, track);
      if (path !== undefined) return join(library.path, path);
    }
    return undefined;
  }

  return { handlers, trackFile };
}
