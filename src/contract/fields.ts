/** Input fields that several actions share. */
import { z } from 'zod';
import { DEFAULT_WAIT_MS, MAX_ARGUMENT_CHARS, MAX_WAIT_MS } from './limits.ts';

export const id = z.string().min(1).max(100);
export const title = z.string().trim().min(1).max(200);

/** A window's id is a number in some lists, and may be given back as one. */
export const orNumber = (text: z.ZodString) =>
  z.preprocess((given) => (typeof given === 'number' ? String(given) : given), text);

/** For a field that is left out of the MCP tool, to save its tokens. */
export const unlisted = (description: string) => ({ unlisted: true, description });

/** Text that is handed to a program, where a NUL would silently end it. */
export const argument = z
  .string()
  .max(MAX_ARGUMENT_CHARS)
  .refine((text) => !text.includes('\0'), 'must not contain a NUL character');

/** `fill` asks the CLI to supply the field from its own process. */
export const folder = argument.min(1).meta({ fill: 'cwd' });

export const env = z.record(argument, z.string()).optional().meta({
  fill: 'env',
  unlisted: 'everywhere',
  description: 'Variables for the program, never stored; honoured only for the person',
});

export const timeoutMs = z.int().min(0).max(MAX_WAIT_MS).default(DEFAULT_WAIT_MS).describe('How long to wait');
