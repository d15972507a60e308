import { isAutomated, type Caller } from '../contract/caller.ts';
import type { Stop } from '../contract/control.ts';
import { SkerryError } from '../contract/errors.ts';
import { STOPPED } from '../contract/refusals.ts';
import type { Database } from './database.ts';
import type { Events } from './events.ts';
import { createTopic } from './topic.ts';

/** Stop all. It is stored, so it holds through a restart. */
export function createControl(db: Database, events: Events) {
  let stop = db.get<Stop>('SELECT at FROM stop');
  const stops = createTopic();

  return {
    stopped: () => stop,
    /** For what must be cut short at once. On a full disk, the event comes only when there is room. */
    onStop: stops.subscribe,

    /** It holds at once, even if it cannot be stored yet. */
    stop(by: Caller) {
      const next = (stop ??= { at: Date.now() });
      void db.surely(() =>
        events.record({ type: 'control.changed', stopped: next }, by, () => db.put('stop', { id: 1, ...next })),
      );
      stops.publish();
    },

    resume(by: Caller) {
      if (isAutomated(by))
        throw new SkerryError('FORBIDDEN', 'Only the person may lift Stop all, from a view or their own terminal.');
      events.record({ type: 'control.changed' }, by, () => db.run('DELETE FROM stop'));
      stop = undefined;
    },

    /** Why this caller may change nothing now, if that is so. */
    refusalFor: (caller: Caller) => (stop && isAutomated(caller) ? new SkerryError('STOPPED', STOPPED) : undefined),
  };
}
