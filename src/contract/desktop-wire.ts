/** What the daemon says to a desktop's worker and to its card. A desktop outlives upgrades, hence the version. */
import type { Deal } from './desktop-files.ts';
import type { Area, DesktopStep, DesktopWindow } from './desktop.ts';
import type { Job } from './job.ts';
import type { Fields, Output } from './registry.ts';

export const DESKTOP_PROTOCOL = 1;

/** What a session is started with. `caller` is the only uid that its worker serves; by default, its own. */
export type SessionPlan = { root: string; runtime: string; width: number; height: number; caller?: number };

/** Lines on a session's input. Its end, too, ends the session. */
export const ORDERS = { newWorker: 'new worker', quit: 'quit' };

/** The first byte on a connection to the worker says what it is for. The worker answers with the same. */
export const CHANNELS = { calls: 'c', picture: 'p' };

export const workerSocket = (runtime: string) => `${runtime}/worker`;

/** A line of an accessibility tree. Only what can be acted on has a ref. Cells with the same `row` lie side by side. */
export type Element = {
  depth: number;
  role: string;
  name: string;
  ref?: string;
  value?: string;
  states: string[];
  row?: number;
};

/** `content` is a file's SHA-256, or a link's target. */
export type Entry = { path: string; kind: 'file' | 'folder' | 'link'; mode: number; content: string };

/** A file that was collected from `source`. `intact` says that the copy is still as it was made. */
export type Collected = { source: string; sha256: string; intact: boolean };

/** What the person does. `buttons` has a bit for each of left, middle and right. */
export type PersonInput =
  | { type: 'pointer'; x: number; y: number; buttons: number; modifiers: string[] }
  | { type: 'wheel'; dx: number; dy: number }
  | { type: 'type' | 'press'; text: string };

/** On a card's socket the bytes are RFB. A beat says that the picture is current, and input names the last one seen. */
export type ToCard = { beat: number; isEmpty: boolean } | { refused: string };
export type FromCard = { lease: number; beat: number; input: PersonInput };

export const BEAT_MS = 500;
export const STALE_MS = 2500;

export type Launch = { id: string; kind: 'app' | 'run' | 'job'; command: string; task: string; limitMs?: number };

type Capture = Omit<Fields<'desktop.screenshot'>, 'id'>;

export type WorkerCalls = {
  /** `worker` is new for each worker. */
  hello(input: object): { protocol: number; worker: string; home: string };
  status(input: object): Output<'desktop.status'>;
  windows(input: object): { windows: DesktopWindow[] };
  apps(input: object): Output<'desktop.apps'>;
  look(input: { window?: string }): { elements: Element[] };
  /** The body is the picture. */
  capture(input: Capture): { width: number; height: number; area: Area };
  /** Returns once something has been drawn, or a moment has passed. */
  stir(input: object): object;

  act(input: { steps: DesktopStep[]; app?: string }): { repainted?: Area };
  close(input: { window: string; force?: boolean }): { closed: boolean };
  input(input: PersonInput): object;
  letGo(input: object): object;

  /** For an app, it returns once that shows a window. */
  launch(input: Launch): object;
  jobs(input: object): { jobs: Job[] };
  awaitJob(input: { id: string; timeoutMs: number }): Job & { output: string };
  stopJob(input: { id: string }): Job;
  /** Ends every job and run of at least this age. A container's clock may differ from ours. */
  stopJobs(input: { minAgeMs: number }): object;

  /** Adds an entry, or the body to the end of a file, to what is arriving under this id. */
  receive(input: { id: string; entry: Entry }): object;
  discard(input: { id: string }): object;
  place(input: { id: string; kind: 'copy' | 'install'; task: string; entries: Entry[] }): { path: string };
  /** `stamp` changes when the file does. */
  inspect(input: { path: string }): { path: string; size: number; sha256: string; stamp: string };
  read(input: { path: string; stamp: string; offset: number }): object;
  cleanup(input: { task: string; collected: Collected[]; preview?: boolean }): { items: Deal[] };
  restore(input: { install: string }): { path: string };
  apply(input: { id: string; entries: Entry[]; preview?: boolean }): { items: Deal[] };
  rollback(input: { preview?: boolean }): { items: Deal[] };
};
