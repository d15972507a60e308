/** A word's value, after the expansions that can be followed. */
import { dirname } from 'node:path';
import { expand as expandBraces } from 'brace-expansion';
import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { APART, EVERY, isExact, SOME, UNKNOWN } from '../text.ts';
import { pathIn, TooMuch, type Scope } from './scope.ts';

const MAX_BRACE_WORDS = 200;
const MAX_BRACE_CHARS = 2000;

/** Stand-ins for a word's other parts while its braces are expanded. */
const PART = /\uE010(\d+)\uE010/g;

/** Runs a substitution in a subshell, and returns its output. */
export type Substitute = (part: { text: string; script: ParsedScript | undefined }, scope: Scope) => string;

/** These always expand to digits. */
const NUMBERS = /^(?:[$!?#]|RANDOM|SECONDS|E?UID|PPID|BASHPID)$/;

function variable(name: string, { variables, cwd, run }: Scope) {
  if (NUMBERS.test(name)) return `0${SOME}`;
  const value = name === 'PWD' ? cwd : variables.get(name === '*' ? '@' : name);
  run.charge(value?.length ?? 0);
  return value;
}

/** `${value#pattern}`, for plain text and for the usual way to a file's name. */
function withoutStart(value: string, pattern: string) {
  if (pattern === '*/') return value.split('/').at(-1) ?? '';
  return value.startsWith(pattern) ? value.slice(pattern.length) : UNKNOWN;
}

/** `${value%pattern}`, for plain text and for the usual ways to a file's folder and stem. */
function withoutEnd(value: string, pattern: string) {
  if (pattern === '/*') return dirname(value);
  if (value.endsWith(pattern)) return value.slice(0, value.length - pattern.length);
  return pattern.startsWith('.') ? value.replace(/\.[^./]*$/, '') : UNKNOWN;
}

function withTilde(value: string, { variables, cwd }: Scope) {
  const home = variables.get('HOME') ?? UNKNOWN;
  return value.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => {
    if (user === '') return home;
    if (user === '+') return cwd;
    return user === 'root' ? '/root' : `${dirname(home)}/${user}`;
  });
}

export function createExpander(substitute: Substitute) {
  /** For the sake of the commands that hide in it. */
  function visit(node: SyntaxNode, scope: Scope) {
    if (
      node.type === 'CommandExpansion' ||
      node.type === 'ArithmeticCommandExpansion' ||
      node.type === 'ProcessSubstitution'
    )
      substitute(node, scope);
    else forEachChild(node, (child) => visit(child, scope));
  }

  function parameter(part: ParameterExpansionPart, scope: Scope) {
    const { parameter: name, prefix, operation, index } = part;
    const value = variable(name, scope);
    // Each of these is parsed only now, and they can be nested.
    if (index || operation) scope.run.willParse(part.text);
    if (index) visit(index, scope);
    if (!prefix && operation?.type === 'Default') {
      const other = text(operation.operand, scope);
      if (operation.operator.endsWith('+')) return other;
      return operation.operator.endsWith('?') ? (value ?? UNKNOWN) : value || other;
    }
    if (operation) visit(operation, scope);
    if (prefix === '#') return `0${SOME}`;
    if (prefix || value === undefined) return UNKNOWN;
    if (!operation) return value;
    if (operation.type !== 'Remove')
      return operation.type === 'Replace' && !/[/]/.test(operation.replacement.text)
        ? `${dirname(value)}/${SOME}`
        : UNKNOWN;
    const trim = operation.operator.startsWith('#') ? withoutStart : withoutEnd;
    return trim(value, operation.operand.text);
  }

  function valueOf(part: WordPart, scope: Scope): string {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return part.value;
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.map((each) => valueOf(each, scope)).join('');
      case 'SimpleExpansion':
        return variable(part.text.slice(1), scope) ?? UNKNOWN;
      case 'ParameterExpansion':
        return parameter(part, scope);
      case 'CommandExpansion':
        return substitute(part, scope).trimEnd();
      case 'ProcessSubstitution': {
        const path = `/dev/fd/${scope.run.files.size}`;
        scope.run.files.set(pathIn(scope, path), substitute(part, scope));
        return path;
      }
      case 'Glob':
        return part.kind === 'star' ? EVERY : SOME;
      case 'ExtendedGlob':
        visit(part, scope);
        return part.operator === '!' ? EVERY : SOME;
      case 'ArithmeticExpansion':
        scope.run.willParse(part.text);
        visit(part, scope);
        return `0${SOME}`;
      case 'BraceExpansion':
        return part.text;
    }
  }

  /** An unquoted expansion is split at spaces, and its stars then match names. */
  function unquoted(part: WordPart, scope: Scope) {
    const value = valueOf(part, scope);
    const splits =
      part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion' || part.type === 'CommandExpansion';
    return splits ? value.replaceAll(/\s+/g, APART).replaceAll('*', EVERY) : value;
  }

  /** As one piece of text, the way an assignment or a here-document takes it. */
  function text(word: Pick<Word, 'text' | 'parts'> & { value?: string }, scope: Scope) {
    const value =
      word.parts?.map((part) => (part.type === 'Glob' ? part.text : valueOf(part, scope))).join('') ??
      word.value ??
      word.text;
    return scope.run.spend(word.text.startsWith('~') ? withTilde(value, scope) : value);
  }

  function braces(parts: readonly WordPart[], scope: Scope) {
    const values: string[] = [];
    const shield = (part: WordPart) => `\uE010${values.push(unquoted(part, scope)) - 1}\uE010`;
    const inside = (part: WordPart) => (part.type === 'Literal' ? part.text : shield(part));
    function spell(part: WordPart) {
      if (part.type !== 'BraceExpansion') return shield(part);
      return part.parts ? `{${part.parts.map(inside).join('')}}` : part.text;
    }
    const source = parts.map(spell).join('');
    if (source.length > MAX_BRACE_CHARS) throw new TooMuch();
    // A range only ever gives plain names.
    const all = expandBraces(source.replaceAll(/\{-?\w+\.\.-?\w+(?:\.\.\d+)?\}/g, `0${SOME}`), {
      max: MAX_BRACE_WORDS,
    });
    const filled = all.map((each) => each.replace(PART, (_, index: string) => scope.run.spend(values[Number(index)])));
    return all.length < MAX_BRACE_WORDS ? filled : [...filled, UNKNOWN];
  }

  /** As the arguments that a command gets. */
  function fields(word: Word, scope: Scope) {
    const { parts } = word;
    if (!parts) return [text(word, scope)];
    const hasBraces = parts.some(({ type }) => type === 'BraceExpansion');
    const values = hasBraces ? braces(parts, scope) : [parts.map((part) => unquoted(part, scope)).join('')];
    return values.flatMap((value) => {
      const split = scope.run.spend(/^[~{]/.test(word.text) ? withTilde(value, scope) : value).split(APART);
      return split.length > 1 || (isExact(value) && !/["']/.test(word.text)) ? split.filter(Boolean) : split;
    });
  }

  return { text, fields, visit };
}
