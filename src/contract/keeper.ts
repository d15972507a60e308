/**
 * What the daemon and the keeper say to each other. A keeper outlives upgrades, so within one
 * version this may only gain requests and optional fields.
 */
import type { Failure } from './errors.ts';
import type { Size } from './terminal.ts';

export const KEEPER_PROTOCOL = 1;

/** The exit code of a program whose terminal was closed, as a shell reports a hang-up. */
export const HUNG_UP = 129;

/** Descriptors that the keeper passes to each daemon. */
export const DAEMON_FD = { wire: 3, port: 4, socket: 5 };

/** The daemon's exit code when another attempt would fail in the same way. */
export const EXIT_REFUSED = 78;

/** Its exit code when it may start once the disk has room. */
export const EXIT_DISK_FULL = 75;

/** In place of a port, the argument of a keeper that replaces a dead one. Nobody waits to hear from it, so it must not give up. */
export const SUCCESSOR = 'successor';

export type Program = {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** With a size it runs on a PTY; without one, on pipes. */
  size?: Size;
};

/** Offsets count every byte that a child has written, including those no longer kept. */
export type ChildState = {
  id: string;
  /** Absent when only its output is left, from an earlier keeper. */
  pid?: number;
  running: boolean;
  exitCode?: number;
  /** The oldest byte that is kept. */
  start: number;
  end: number;
  /** A daemon has handled everything before this, so queries there are already answered. */
  handled: number;
};

/** Each request may carry a body of bytes, and so may its reply. */
export type KeeperRequests = {
  /** The daemon serves now. */
  ready(input: object): object;
  /** The daemon cannot start, and why. */
  refuse(input: { reason: string }): object;
  /** The daemon's coming exit is planned; `command` starts the next one. */
  restart(input: { command?: string[] }): object;
  quit(input: object): object;

  /** Whether output from now on is written to the disk, or only kept in memory. */
  history(input: { onDisk: boolean }): object;

  /** Starts a child, or starts one again; the body is put in its output first. */
  spawn(input: { id: string; program: Program }): ChildState;
  state(input: { id: string }): ChildState;
  /** The environment that a child was given, which only the keeper's memory holds. */
  environment(input: { id: string }): { env?: Record<string, string> };
  /** Sends `output` notices from this offset on, then `exit`. */
  follow(input: { id: string; offset: number }): object;
  read(input: { id: string; offset: number; length: number }): { offset: number };
  write(input: { id: string }): object;
  resize(input: { id: string; size: Size }): object;
  /** Ends a child and its descendants, and replies when it has exited. */
  end(input: { id: string }): object;
  /** Ends a child and deletes all that is kept of it. */
  forget(input: { id: string }): object;
  /** Forgets every child but these. */
  retain(input: { ids: string[] }): object;
  /** Keeps the body beside a child's output, for the next daemon to recall. */
  memorize(input: { id: string }): object;
  recall(input: { id: string }): object;
  /** Which child a process descends from. `stray` is a descendant of the keeper that cannot be traced. */
  trace(input: { pid: number }): { id?: string; stray?: true };
};

export type KeeperInput<Name extends keyof KeeperRequests> = Parameters<KeeperRequests[Name]>[0];
export type KeeperOutput<Name extends keyof KeeperRequests> = ReturnType<KeeperRequests[Name]>;

export type ToKeeper =
  | { type: 'request'; seq: number; name: keyof KeeperRequests; input: object }
  /** A `write` with no reply, which a program that has exited or is not reading never gets. */
  | { type: 'keys'; id: string }
  | { type: 'handled'; id: string; offset: number };

export type FromKeeper =
  | { type: 'hello'; protocol: number; port: number; socket: string; isNew: boolean }
  | { type: 'reply'; seq: number; output: object }
  | { type: 'failure'; seq: number; failure: Failure }
  | { type: 'output'; id: string; offset: number }
  /** `interrupted` is an exit while the keeper quits. */
  | { type: 'exit'; id: string; exitCode?: number; interrupted?: boolean };
