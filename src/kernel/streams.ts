/** Between a feature that has a stream and the gateway that carries it. Streams are for the person only. */
import type { Scheme } from '../contract/palettes.ts';
import type { PreviewChange } from '../contract/preview.ts';
import type { Scrollback } from '../contract/stream-frames.ts';
import type { Size } from '../contract/terminal.ts';

export type Sink = {
  reset(size: Size, scrollback: Scrollback): void;
  output(bytes: Buffer): void;
  resize(size: Size): void;
  exit(exitCode?: number): void;
};

export type Viewer = {
  acknowledge(bytes: number): void;
  deepen(depth: number): Promise<void>;
  fit(size: Size, claim: boolean): Promise<void>;
  type(bytes: Buffer): Promise<void>;
  close(): void;
};

export type Previewer = { seen(): void; close(): void };

export type Watch = {
  output(id: string, sink: Sink, depth?: number): Promise<Viewer>;
  preview(id: string, hz: number, send: (change: PreviewChange) => void): Promise<Previewer>;
  setScheme(scheme: Scheme): void;
};
