/** A widget that an agent writes is an ordinary plugin, with one page and no native code. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { idOf } from '../../contract/caller.ts';
import { PERMISSIONS } from '../../contract/permissions.ts';
import { MANIFEST_FILE } from '../../contract/plugin-manifest.ts';
import { routes } from '../../contract/routes.ts';
import type { Handlers } from '../../kernel/handlers.ts';
import { hashOf } from '../../platform/secrets.ts';
import type { Inbox } from '../inbox/index.ts';
import type { createInstalling } from './installing.ts';
import type { Records } from './records.ts';

const HEAD = `<!doctype html><meta charset="utf-8"><script src="${routes.pluginSdk}"></script>\n`;

export const widgetHandlers = (
  records: Records,
  { place }: ReturnType<typeof createInstalling>,
  inbox: Inbox,
): Handlers<'widget'> => ({
  // The person is asked under every profile, since it will be in their view.
  async 'widget.propose'({ title, html, kind, height, permissions }, { caller, signal }) {
    const rights = permissions.map((permission) => PERMISSIONS[permission].says).join('; ');
    const concern = rights ? `It may: ${rights}.` : 'It asks for no permission.';
    const subject = { type: 'text', lead: `Wants to pin the widget "${title}" (${kind})`, text: html } as const;
    await inbox.requireConsent({ subject, concern }, { caller, signal });

    // The same title from the same agent replaces its earlier widget.
    const id = `widget-${hashOf(`${idOf(caller)} ${title}`, 'hex').slice(0, 8)}`;
    const manifest = {
      id,
      name: title,
      version: '1',
      permissions,
      surfaces: [{ id: 'main', kind, title, height, entry: 'index.html' }],
    };
    function fill(draft: string) {
      writeFileSync(join(draft, MANIFEST_FILE), JSON.stringify(manifest));
      writeFileSync(join(draft, 'index.html'), HEAD + html);
    }
    await place(`made by ${idOf(caller)}`, fill, caller);
    records.update(id, { enabled: 1 }, caller);
    return { id };
  },
});
