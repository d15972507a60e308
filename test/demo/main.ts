/** `npm run demo`: Skerry with no account. The agent CLIs are real, and only the model is scripted. */
import { openInBrowser } from '../../src/cli/browser.ts';
import { openDemo } from './workspace.ts';

const { skerry, tour, close } = await openDemo();
let closing: Promise<void>;
// Ctrl+C arrives twice, from the terminal and from npm.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => void (closing ??= close().then(() => process.exit(0))));

const { url } = await skerry.call('view.open', {});
const { links } = await skerry.call('device.pair', { port: 0, grants: ['watch', 'answer', 'type', 'launch'] });
console.log(`The agents in this demo are real CLIs. Their model is a script on this machine, so nothing is sent anywhere.

${openInBrowser(url) ? 'Opening the canvas. If no window appears, use' : 'Open the canvas with'} this link, which works once:
  ${url}

For the phone's app, open this in a narrow window within five minutes:
  ${links[0]}

${tour}

Ctrl+C here ends the demo and deletes its temporary home.`);
