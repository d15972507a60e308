import type { Size } from '../contract/terminal.ts';

/** A process on a PTY or on pipes, as a child sees it. */
export type Running = {
  pid: number;
  write(bytes: Buffer): void;
  /** Bytes written that the program has not taken yet. */
  unread(): number;
  resize(size: Size): void;
  /** While paused, the program blocks once the kernel's buffer is full. */
  setPaused(paused: boolean): void;
};

/** `exit` comes once, after the last output. `output` may not keep the bytes it is given. */
export type Listener = { output(bytes: Buffer): void; exit(exitCode: number): void };

/** As a shell reports it. */
export const exitCodeOf = (code: number, signal: number) => (signal ? 128 + signal : code);
