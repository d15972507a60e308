/** A tab's latest console messages and requests, on its present site. No header or body is kept. */
import type { Protocol } from 'devtools-protocol';
import { flat } from '../../platform/flat-text.ts';
import type { Wire } from './wire.ts';

const KEPT_LINES = 200;
const MAX_LINE_CHARS = 400;
const RELEASE_MS = 1000;

/** Requests that never end would otherwise pile up. */
const MAX_UNDER_WAY = 1000;

const cut = (text: string) => flat(text.slice(0, MAX_LINE_CHARS));

/** A query's values often hold a token. */
function addressOf(url: string) {
  const [address = '', query] = url.split('?', 2);
  return query === undefined ? address : `${address}?${query.replaceAll(/=[^&]*/g, '=…')}`;
}

function textOf({ type, subtype, value, description, preview }: Protocol.Runtime.RemoteObject) {
  const properties = preview?.properties;
  if (properties && subtype === 'array') return `[${properties.map((each) => each.value).join(', ')}]`;
  if (properties && description === 'Object')
    return `{${properties.map((each) => `${each.name}: ${each.value}`).join(', ')}}`;
  return description ?? (value === undefined ? type : String(value));
}

export function keepLogs(wire: Wire) {
  const logs = { console: [] as string[], network: [] as string[] };
  const underWay = new Map<string, string>();
  const releasing = new Set<string | undefined>();

  function add(kind: keyof typeof logs, text: string) {
    if (logs[kind].push(cut(text).replaceAll(/\s+/g, ' ')) > KEPT_LINES) logs[kind].shift();
  }

  function onOutcome(requestId: string, outcome: number | string) {
    const request = underWay.get(requestId);
    if (request) add('network', `${outcome} ${request}`);
  }

  /** The page keeps every object that it has logged until told to let it go. */
  function addValues(lead: string, values: Protocol.Runtime.RemoteObject[], sessionId?: string) {
    add('console', `${lead}: ${values.map(textOf).join(' ')}`);
    if (releasing.has(sessionId) || !values.some(({ objectId }) => objectId)) return;
    releasing.add(sessionId);
    setTimeout(() => {
      releasing.delete(sessionId);
      wire.tell('Runtime.releaseObjectGroup', { objectGroup: 'console' }, sessionId);
    }, RELEASE_MS);
  }

  wire.on('Runtime.consoleAPICalled', ({ type, args }, sessionId) => addValues(type, args, sessionId));
  wire.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }, sessionId) =>
    addValues('uncaught', [exception ?? { type: 'string', value: text }], sessionId),
  );
  // A worker's own session tells of its messages.
  wire.on(
    'Log.entryAdded',
    ({ entry }) => entry.source !== 'worker' && add('console', `${entry.level}: ${entry.text}`),
  );

  wire.on('Network.requestWillBeSent', ({ requestId, request: { method, url }, redirectResponse }) => {
    if (redirectResponse) onOutcome(requestId, redirectResponse.status);
    if (underWay.size >= MAX_UNDER_WAY) underWay.delete(underWay.keys().next().value ?? '');
    if (!url.startsWith('data:')) underWay.set(requestId, cut(`${method} ${addressOf(url)}`));
  });
  wire.on('Network.responseReceived', ({ requestId, response }) => onOutcome(requestId, response.status));
  wire.on('Network.loadingFinished', ({ requestId }) => underWay.delete(requestId));
  wire.on('Network.loadingFailed', ({ requestId, errorText }) => {
    onOutcome(requestId, errorText || 'failed');
    underWay.delete(requestId);
  });
  return logs;
}
