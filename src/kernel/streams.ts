/** Between a feature that has a stream and the gateway that carries it. Streams are for the person only. */
import type { Size } from '../contract/terminal.ts';

export type Sink = {
  reset(size: Size): void;
  output(bytes: Buffer): void;
  resize(size: Size): void;
  exit(exitCode?: number): void;
};

export type Viewer = {
  acknowledge(bytes: number): void;
  fit(size: Size, claim: boolean): Promise<void>;
  type(bytes: Buffer): Promise<void>;
  close(): void;
};

export type Watch = (id: string, sink: Sink) => Promise<Viewer>;
