import type { ActionName, Input, Output } from '../contract/registry.ts';

/** Calls an action, typed by the registry. It rejects with a `SkerryError`. */
export type Call = <Name extends ActionName>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
) => Promise<Output<Name>>;
