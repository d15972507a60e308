/** What a plugin is refused, from a frame in Chromium and as a service. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { grantsAction, PERMISSIONS } from '../../src/contract/permissions.ts';
import { actions } from '../../src/contract/registry.ts';
import { openCanvas } from '../harness/browser.ts';
import { test } from '../harness/page-fixtures.ts';
import { activate, pluginOf, writePlugin } from '../harness/plugins.ts';
import { writeFiles } from '../harness/repository.ts';

const names = Object.keys(actions);

/** Runs a function in a plugin's frame, and in its service. Each gives its value, or `refused`. */
async function probeOf(skerry, page, manifest) {
  const surfaces = [{ id: 'main', kind: 'home', title: manifest.id, entry: 'index.html' }];
  const files = {
    'index.html': '<script src="/plugin/sdk.js"></script>',
    'service.mjs': 'export const request = (code) => eval(code);',
  };
  const id = await activate(skerry, writePlugin(skerry, { ...manifest, surfaces }, files));
  const codeOf = (work, given) =>
    `Promise.resolve().then(() => (${work})(${JSON.stringify(given)})).catch(() => 'refused')`;
  const frame = page.locator(`iframe[title="${id}"]`).contentFrame().locator('html');
  return {
    async inFrame(work, given?) {
      const inside = await (await frame.elementHandle()).ownerFrame();
      await inside.waitForLoadState();
      return inside.evaluate(codeOf(work, given));
    },
    // As text, since the test runner rewrites `import` in a function.
    inService: async (work, given?) =>
      (await skerry.call('plugin.relay', { id, action: 'service.request', input: { input: codeOf(work, given) } }))
        .output.output,
  };
}

/** The input is wrong on purpose: whatever is let in gets BAD_REQUEST, and nothing runs. */
const TRY_ALL = `async (names) => {
  const open = [];
  for (const name of names) {
    const { code } = await skerry.call(name, { notAField: 1 }).catch((error) => error);
    if (code !== 'FORBIDDEN') open.push(code === 'BAD_REQUEST' ? name : name + ' ' + code);
    await new Promise((resume) => setTimeout(resume, 6));
  }
  return open;
}`;

test('each permission opens its own actions and no other', async ({ skerry, page }) => {
  await openCanvas(page, skerry);
  const none = await probeOf(skerry, page, { id: 'none' });
  const all = await probeOf(skerry, page, { id: 'all', permissions: Object.keys(PERMISSIONS) });
  const granted = Object.values(PERMISSIONS).flatMap((grant) => grant.actions ?? []);
  const always = names.filter((name) => grantsAction([], name));
  expect(always.toSorted()).toEqual(['event.wait', 'module.list', 'service.request']);

  for (const place of ['inFrame', 'inService']) {
    const [closed, open] = await Promise.all([none[place](TRY_ALL, names), all[place](TRY_ALL, names)]);
    expect(closed).toEqual(always);
    expect(new Set(open)).toEqual(new Set([...always, ...granted]));
  }
  await skerry.call('terminal.open', {});
  const heard = "() => skerry.call('event.wait', { since: 0, timeoutMs: 0 }).then(({ events }) => events)";
  expect([await none.inFrame(heard), await none.inService(heard)]).toEqual([[], []]);
  for (const events of [await all.inFrame(heard), await all.inService(heard)])
    expect(new Set(events.map(({ type }) => type))).toEqual(new Set(['terminal.changed']));
});

test("it cannot get the person's token, another plugin's data, a file or a host that it did not declare", async ({
  skerry,
  page,
}) => {
  const reached = [];
  const server = createServer(
    (request, response) =>
      void (reached.push(request.url), response.setHeader('access-control-allow-origin', '*').end('reached')),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  writeFiles(skerry.userHome, { 'shown/a.txt': 'shown', 'hidden/a.txt': 'hidden' });

  await openCanvas(page, skerry);
  const owner = await probeOf(skerry, page, {
    id: 'owner',
    permissions: ['storage', 'network', 'files'],
    hosts: [host],
    reads: ['~/shown'],
  });
  const other = await probeOf(skerry, page, { id: 'other', permissions: ['storage'] });
  await owner.inFrame("() => skerry.call('store.set', { key: 'k', value: 'mine' })");
  await owner.inService("async () => (await import('node:fs')).writeFileSync('own.txt', 'mine')");

  const stored = "async () => (await skerry.call('store.get', { key: 'k' })).value ?? 'nothing'";
  const tooMuch = "() => skerry.call('store.set', { key: 'k', value: 'x'.repeat(70000) })";
  const fetching = 'async (url) => (await fetch(url)).text()';
  for (const place of ['inFrame', 'inService']) {
    expect([await owner[place](tooMuch), await owner[place](stored), await other[place](stored)]).toEqual([
      'refused',
      'mine',
      'nothing',
    ]);
    expect(await owner[place](fetching, `http://${host}/owner`)).toBe('reached');
  }

  const ownersPage = skerry.session().url + (await pluginOf(skerry, 'owner')).base + 'index.html';
  const read = "async (path) => (await import('node:fs')).readFileSync(path, 'utf8')";
  const attempts = [
    other.inFrame('() => localStorage.length'),
    other.inFrame('() => parent.localStorage.length'),
    other.inFrame('() => parent.frames[0].document.title'),
    ...[`http://${host}/other`, ownersPage, `${skerry.session().url}/api/openapi.json`].flatMap((url) => [
      other.inFrame(fetching, url),
      other.inService(fetching, url),
    ]),
    ...['private/skerry.db', 'private/plugins/owner/data/own.txt', '../shown/a.txt'].map((path) =>
      other.inService(read, join(skerry.home, path)),
    ),
    owner.inService(read, join(skerry.userHome, 'hidden/a.txt')),
    owner.inService(
      "async (path) => (await import('node:fs')).appendFileSync(path, 'x')",
      join(skerry.userHome, 'shown/a.txt'),
    ),
    other.inService(
      "async (path) => (await import('node:events')).once((await import('node:net')).connect(path), 'connect')",
      skerry.session().socket,
    ),
  ];
  expect(await Promise.all(attempts)).toEqual(attempts.map(() => 'refused'));
  expect(await owner.inService(read, join(skerry.userHome, 'shown/a.txt'))).toBe('shown');
  expect(
    await other.inService(
      '() => Object.keys(process.env).filter((name) => /ANTHROPIC|SKERRY_(TOKEN|HOME)/.test(name))',
    ),
  ).toEqual([]);
  expect(reached).toEqual(['/owner', '/owner']);
  expect(existsSync(join(skerry.home, 'private/plugins/owner/data/own.txt'))).toBe(true);

  await skerry.call('plugin.disable', { id: 'owner' });
  expect((await fetch(ownersPage)).status).toBe(404);
});
