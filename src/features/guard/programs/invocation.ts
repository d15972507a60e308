/** One program being run, as the functions that know programs see it. */
import type { Access } from '../effects.ts';
import type { RuleName } from '../rules.ts';
import type { Scope } from '../shell/scope.ts';

export type Shell = {
  source(source: string, scope: Scope, input: string): string;
  /** Undefined if there is no such function. */
  call(name: string, args: string[], scope: Scope, input: string): string | undefined;
  setArguments(scope: Scope, args: string[] | undefined): void;
};

export type Invocation = {
  name: string;
  args: string[];
  input: string;
  scope: Scope;
  shell: Shell;
  touch(access: Access, words: (string | undefined)[], whole?: boolean): void;
  find(rule: RuleName, about?: string): void;
  /** Runs another program, as a wrapper does. */
  run(words: string[], scope?: Scope, input?: string): string;
  /** Runs text as a script, in a shell of its own unless one is given. */
  script(source: string, scope?: Scope): string;
  /** What the command has put in that file, if it has made it. */
  contentOf(word: string): string | undefined;
  create(word: string, content: string): void;
};

/** Reports the program's effects, and returns what is known of its output. */
export type Program = (invocation: Invocation) => string | void;

/** Gives each of the names, which are separated by spaces, the same program. */
export const named = (names: string, program: Program) =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, program]),
  );

/**
 * Splits arguments as getopt does. `valued` lists the options that take a value, with their dashes. With `toFirstOperand`,
 * all from the first operand on is left alone, as it belongs to another command.
 */
export function readOptions(args: string[], valued = '', toFirstOperand = false) {
  const takesValue = new Set(valued.split(' '));
  const options: [name: string, value?: string][] = [];
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (arg === '--' || (toFirstOperand && !/^-./.test(arg))) {
      operands.push(...args.slice(arg === '--' ? at + 1 : at));
      break;
    }
    if (!/^-./.test(arg)) operands.push(arg);
    else if (takesValue.has(arg)) options.push([arg, args[++at]]);
    else if (arg.startsWith('--'))
      options.push(arg.includes('=') ? [arg.slice(0, arg.indexOf('=')), arg.slice(arg.indexOf('=') + 1)] : [arg]);
    else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg[letter]}`;
        options.push(takesValue.has(name) ? [name, arg.slice(letter + 1) || args[++at]] : [name]);
        if (takesValue.has(name)) break;
      }
    }
  }
  function among(names: string) {
    const wanted = names.split(' ');
    return options.filter(([name]) => wanted.includes(name));
  }
  return {
    operands,
    has: (names: string) => among(names).length > 0,
    values: (names: string) => among(names).flatMap(([, value]) => value ?? []),
  };
}
