import type { Subject } from './inbox.ts';

/** What an approval asks, as every view and the CLI put it. `short` abbreviates a path. */
export function wordsOf(subject: Exclude<Subject, { type: 'questions' }>, short: (path: string) => string) {
  switch (subject.type) {
    case 'command': {
      const place = subject.desktop === undefined ? `in ${short(subject.cwd)}` : `on the desktop “${subject.desktop}”`;
      return { lead: `Wants to run, ${place}`, text: subject.command };
    }
    case 'edit':
      return { lead: `Wants to edit ${short(subject.path)}`, text: subject.diff };
    case 'text':
      return { lead: subject.lead, text: subject.text };
  }
}
