/** The operator's pages. They are made here and hold no script. */
import { Hono } from 'hono';
import { html } from 'hono/html';
import { SkerryError } from '../contract/errors.ts';
import { ADDRESS, hubRoutes } from '../contract/hub.ts';
import tokens from '../web/ui/tokens.css?raw';
import { operatorOnly } from './admission.ts';
import style from './dashboard.css?raw';
import type { HubEnv, Store } from './platform.ts';
import { FRAME_NAME, TELEMETRY, unpack } from './telemetry.ts';
import { timeline, timeOf } from './timeline.ts';

/** What one page reads. Workers allows a request 1,000 reads of its bucket. */
const PAGE = { segments: 240, events: 5000, rows: 200, frames: 24, daemons: 50 };

const HOME = hubRoutes.dashboard;
const RECORD = `/:day{[0-9-]+}/:address{${ADDRESS}}` as const;

/** With no script to set the theme, the light one's tokens apply where the browser prefers it. */
const STYLE = `${tokens}${style}@media (prefers-color-scheme: light) {${tokens.replace("[data-theme='light']", '')}}`;

const page = (title: string, body: unknown) =>
  html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${title}</title>
      <link rel="stylesheet" href="${HOME}/style.css" />
      <a href="${HOME}">Skerry hub</a>
      <h1>${title}</h1>
      ${body}
    </html>`;

/** The newest segments before the one named, and the name to go on from. */
async function readBack(store: Store, folder: string, most: number, before = '~') {
  const names = (await store.list(`${folder}/events`)).filter((name) => name < before);
  const segments = [];
  let earlier: string | undefined;
  for (let events = 0; names.length > 0 && segments.length < most && events < PAGE.events;) {
    earlier = names.pop();
    const packed = await store.get(`${folder}/events/${earlier}`);
    const segment = packed && (await unpack(packed));
    if (segment) segments.unshift(segment);
    events += segment?.events.length ?? 0;
  }
  return { segments, daemon: segments.at(-1)?.daemon, earlier: names.length > 0 ? earlier : undefined };
}

export const dashboard = new Hono<HubEnv>()
  .use(operatorOnly)
  .get('/style.css', (context) => context.body(STYLE, 200, { 'content-type': 'text/css' }))

  .get('/', async (context) => {
    const { store } = context.env;
    const days = (await store.list(TELEMETRY)).toReversed();
    const day = days.find((each) => each === context.req.query('day')) ?? days[0];
    if (!day)
      return context.html(
        page('Telemetry', html`<p>Nothing has come. On a computer, run <code>skerry telemetry start URL</code>.</p>`),
      );
    const after = context.req.query('after') ?? '';
    const addresses = (await store.list(`${TELEMETRY}/${day}`)).filter((address) => address > after);
    const rows = addresses.slice(0, PAGE.daemons).map(async (address) => {
      const { daemon } = await readBack(store, `${TELEMETRY}/${day}/${address}`, 1);
      return html`<tr>
        <td><a href="${HOME}/${day}/${address}">${daemon?.name ?? address}</a></td>
        <td>${daemon?.version}</td>
        <td>${daemon?.platform}</td>
      </tr>`;
    });
    const more = addresses.length > PAGE.daemons && `?day=${day}&after=${addresses[PAGE.daemons - 1]}`;
    return context.html(
      page(
        `Telemetry of ${day}`,
        html`<nav>${days.map((each) => html`<a href="?day=${each}">${each}</a>`)}</nav>
          <table>
            ${await Promise.all(rows)}
          </table>
          ${more && html`<a href="${more}">More</a>`}`,
      ),
    );
  })

  .get(RECORD, async (context) => {
    const { store } = context.env;
    const { day, address } = context.req.param();
    const folder = `${TELEMETRY}/${day}/${address}`;
    const { segments, daemon, earlier } = await readBack(store, folder, PAGE.segments, context.req.query('before'));
    const events = segments.flatMap((segment) => segment.events);
    const frames = (await store.list(`${folder}/frames`)).slice(-PAGE.frames).map((name) => {
      const path = `${HOME}/${day}/${address}/${name}`;
      return html`<a href="${path}"><img src="${path}" alt="" />${timeOf(Number.parseInt(name))}</a>`;
    });
    const rows = events.slice(-PAGE.rows).map(({ at, type, id, kind, status, by }) => {
      const cells = [timeOf(at), type, id, kind, status, by && `by ${by}`];
      return html`<tr>
        ${cells.map((cell) => html`<td>${cell}</td>`)}
      </tr>`;
    });
    return context.html(
      page(
        `${daemon?.name ?? address}, ${day}`,
        html`<p>${events.length} events. Times are UTC. ${earlier && html`<a href="?before=${earlier}">Earlier</a>`}</p>
          ${timeline(events)}
          <nav>${frames}</nav>
          <h2>Latest events</h2>
          <table>
            ${rows.toReversed()}
          </table>`,
      ),
    );
  })

  .get(`${RECORD}/:name{${FRAME_NAME}}`, async (context) => {
    const { day, address, name } = context.req.param();
    const picture = await context.env.store.get(`${TELEMETRY}/${day}/${address}/frames/${name}`);
    if (!picture) throw new SkerryError('NOT_FOUND', 'That picture is no longer kept.');
    return context.body(picture, 200, { 'content-type': `image/${name.split('.').at(-1)}` });
  });
