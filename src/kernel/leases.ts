import { SkerryError } from '../contract/errors.ts';
import { openHold, type OpenHold, type Resource } from './hold.ts';

/** Everything that can be driven. A feature registers each of its resources, again after each restart. */
export function createLeases(parts: Parameters<typeof openHold>[2]) {
  const holds = new Map<string, OpenHold>();
  parts.events.derive((change) => change.type === 'hold.removed' && holds.delete(change.id));

  return {
    /** The result has `drive`, `observe`, `advance`, `touch`, `recover` and `remove`. */
    register(id: string, resource: Resource) {
      const hold = holds.get(id) ?? openHold(id, resource, parts);
      holds.set(id, hold);
      return hold;
    },
    get(id: string) {
      const hold = holds.get(id);
      if (!hold)
        throw new SkerryError(
          'NOT_FOUND',
          `There is no tab, desktop or window ${id}. \`skerry workspace state\` shows their ids.`,
        );
      return hold;
    },
    /** Whether the person drives it. False for one that is gone. */
    isHeld: (id: string) => holds.get(id)?.current().lease !== undefined,
    list: () => [...holds.values()].map((hold) => hold.current()),
  };
}
