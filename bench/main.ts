/** Prints every figure beside its target. `npm run bench -- NAME...` runs only those sections. */
import { cpus, loadavg } from 'node:os';
import { measure as agents } from './agents.ts';
import { measure as browser } from './browser/index.ts';
import { measure as canvas } from './canvas.ts';
import { measure as daemon } from './daemon.ts';
import { measure as desktop } from './desktop/index.ts';
import { measure as environments } from './environments/index.ts';
import { measure as guard } from './guard/index.ts';
import { measure as hub } from './hub.ts';
import { measure as messages } from './messages.ts';
import { measure as phone } from './phone.ts';
import { measure as plugins } from './plugins.ts';
import { measure as scale } from './scale/index.ts';
import { measure as stop } from './stop.ts';
import { measure as terminals } from './terminals/index.ts';
import { measure as waking } from './waking.ts';
import { measure as workflows } from './workflows.ts';

const sections = {
  daemon,
  terminals,
  canvas,
  agents,
  messages,
  stop,
  guard,
  browser,
  waking,
  workflows,
  plugins,
  desktop,
  environments,
  phone,
  hub,
  scale,
};

const wanted = process.argv.slice(2);
const unknown = wanted.filter((name) => !(name in sections));
if (unknown.length > 0)
  throw new Error(`There is no section ${unknown.join(', ')}. Choose from: ${Object.keys(sections).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)}`);
for (const [name, measure] of Object.entries(sections)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(
    `\n## ${name}\n\n| Work | Skerry | Peer | Figure | Target | Met |\n| --- | --- | --- | --- | --- | --- |`,
  );
  for (const { work, ours, peer, figure, target, met } of await measure()) {
    console.log(`| ${[work, ours, peer, figure, target, met ? 'yes' : '**no**'].join(' | ')} |`);
  }
}
