import { run, type Skerry } from './skerry.ts';

/** With `0`, the disk is full for the daemon and for nobody else. */
export const limitFiles = (skerry: Skerry, bytes: '0' | 'unlimited') =>
  run(['prlimit', `--pid=${skerry.session().pid}`, `--fsize=${bytes}:`]);
