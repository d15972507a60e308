import { PERMISSIONS } from './permissions.ts';
import type { Lists, Manifest } from './plugin-manifest.ts';

export const hasNativeCode = ({ service, program }: Manifest) => service !== undefined || program !== undefined;

/** All that a plugin could do, a line each. An update that adds a line needs the person's word again. */
export function reachOf(part: Lists & Partial<Manifest>) {
  const { permissions, hosts, reads, writes, hooks, program, service, launch, environment } = part;
  return [
    ...permissions.map((permission) => `${PERMISSIONS[permission].says} (${permission})`),
    ...hosts.map((host) => `Reach ${host}`),
    ...reads.map((folder) => `Read ${folder}`),
    ...writes.map((folder) => `Write to ${folder}`),
    ...hooks.map((hook) => `Hear of ${hook}`),
    ...(environment?.remote ? ['Run agents on another machine'] : []),
    ...(launch?.always ? ['Take part in every launch'] : []),
    ...(program ? [`Run the program ${JSON.stringify([program.command, ...program.args])}, once you trust it`] : []),
    ...(service ? ['Run a service, once you trust it'] : []),
  ];
}
