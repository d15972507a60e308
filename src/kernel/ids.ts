import { randomBytes } from 'node:crypto';

/** Without i, l, o and u, so that an id can be read aloud and typed. */
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

/** Such as `t_7k2m9xqa`: 40 random bits after a letter that tells the kind. */
export function newId(kind: string) {
  return `${kind}_${Array.from(randomBytes(8), (byte) => ALPHABET[byte % ALPHABET.length]).join('')}`;
}
