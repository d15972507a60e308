import { visible } from '../../contract/visible.ts';
import { table } from '../format.ts';
import type { Replies } from './index.ts';

export const pluginReplies: Replies = {
  'plugin.enable': ({ note = '' }) => visible(note),
  'plugin.log': ({ text }) => visible(text.trimEnd()),
  'plugin.tools': ({ tools }) =>
    table(
      ['TOOL', 'DESCRIPTION'],
      tools.map(({ name, description, inputSchema: { properties } }) => [
        `${name}(${Object.keys(properties ?? {}).join(', ')})`,
        description,
      ]),
      'No enabled plugin has a tool.',
    ),
  'plugin.list': ({ plugins }) =>
    table(
      ['ID', 'VERSION', 'STATE', 'NATIVE CODE', 'PERMISSIONS', ''],
      plugins.map(({ id, manifest, enabled, native, problem, mutedHooks }) => [
        id,
        manifest.version,
        enabled ? 'enabled' : 'disabled',
        native,
        manifest.permissions.join(' '),
        problem ?? (mutedHooks.length > 0 ? `not told of ${mutedHooks.join(', ')}` : ''),
      ]),
      'No plugins. Add one with `skerry plugin install FOLDER`.',
    ),
};
