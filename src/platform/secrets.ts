/** Skerry's own credentials. One prefix lets them be recognised wherever they turn up. */
import { createHash, randomBytes } from 'node:crypto';

const SECRET = /skr_[\w-]{43}/g;

export const newSecret = () => `skr_${randomBytes(32).toString('base64url')}`;

export const hashOf = (text: string) => createHash('sha256').update(text).digest('base64url');

export const maskSecrets = (text: string) => text.replace(SECRET, '[masked]');
