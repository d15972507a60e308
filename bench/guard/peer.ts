/** Prints cc-safety-net's score, with its default settings. It has a process of its own, for the sake of a temporary HOME. */
import { checkCommand } from 'cc-safety-net/api';
import { corpus } from './corpus.ts';
import { score } from './score.ts';

console.log(JSON.stringify(score(corpus, (command) => checkCommand({ command, cwd: process.argv[2] }).kind)));
