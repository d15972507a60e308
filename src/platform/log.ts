import { appendFileSync, renameSync, statSync } from 'node:fs';
import { inspect } from 'node:util';
import { createMasker } from './masking.ts';

const MAX_LOG_BYTES = 2 * 1024 * 1024;

/** A log that moves to `PATH.1` when full. Writes are synchronous, so the last line before a crash is kept. */
export function openLog(path: string, { mask } = createMasker(), maxBytes = MAX_LOG_BYTES) {
  function write(level: string, message: string, cause?: unknown) {
    const text = cause === undefined ? message : `${message}: ${inspect(cause)}`;
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= maxBytes) renameSync(path, `${path}.1`);
      appendFileSync(path, `${new Date().toISOString()} ${level} ${mask(text)}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not take the process down, and there is nowhere left to say so.
    }
  }
  return {
    info: (message: string) => write('info', message),
    error: (message: string, cause?: unknown) => write('error', message, cause),
  };
}

export type Log = ReturnType<typeof openLog>;
