/**
 * Walks a shell command as Bash would run it, and gathers its effects. Each command gives what is known of its
 * output, so pipes and substitutions can be followed. Every branch is taken, and every command is taken to succeed.
 */
import {
  parse,
  type Assignment,
  type Command,
  type For,
  type HereDoc,
  type ParsedScript,
  type Redirection,
  type Select,
  type SyntaxNode,
} from 'unbash';
import type { Effect, World } from '../effects.ts';
import { invoke } from '../programs/index.ts';
import type { Shell } from '../programs/invocation.ts';
import { APART, DOWNLOADED, isExact, SOME, UNKNOWN } from '../text.ts';
import { MAX_SOURCE_CHARS, pathIn, rootScope, subshell, TooMuch, touch, type Scope } from './scope.ts';
import { createExpander } from './words.ts';

const MAX_DEPTH = 60;

const { text, fields, visit } = createExpander((part, scope) => {
  scope.run.willParse(part.text);
  return part.script ? runScript(part.script, subshell(scope), UNKNOWN) : UNKNOWN;
});

const unparsed = (about: string): Effect => ({ type: 'finding', rule: 'unparsed', about });

function runScript(script: ParsedScript, scope: Scope, input: string) {
  const [error] = script.errors ?? [];
  if (error) scope.run.effects.push(unparsed(error.message));
  return sequence(script.commands, scope, input);
}

const sequence = (nodes: readonly SyntaxNode[], scope: Scope, input: string) =>
  nodes.map((node) => walk(node, scope, input)).join('');

const shell: Shell = {
  source: (source, scope, input) => runScript(parse(scope.run.willParse(source)), scope, input),
  call(name, args, scope, input) {
    const definition = scope.functions.get(name);
    if (!definition) return undefined;
    if (scope.calls.includes(definition)) {
      if (scope.isForked) scope.run.effects.push({ type: 'finding', rule: 'fork-bomb', about: `The function ${name}` });
      return UNKNOWN;
    }
    const { calls, isForked } = scope;
    const outer = [...scope.variables].filter(([key]) => /^[\d@]/.test(key));
    shell.setArguments(scope, args);
    const output = walk(
      definition.body,
      Object.assign(scope, { calls: [...calls, definition], isForked: false }),
      input,
    );
    shell.setArguments(Object.assign(scope, { calls, isForked }), undefined);
    for (const [key, value] of outer) scope.variables.set(key, value);
    return output;
  },
  setArguments({ variables }, args) {
    for (const key of variables.keys()) if (/^[1-9@]/.test(key)) variables.delete(key);
    args?.forEach((arg, index) => variables.set(String(index + 1), arg));
    if (args) variables.set('@', args.join(APART));
  },
};

function assign({ name, value, append }: Assignment, scope: Scope, into = scope) {
  const given =
    value.type === 'ArrayValue'
      ? value.elements.flatMap((word) => fields(word, scope)).join(APART)
      : text(value, scope);
  const before = append ? (scope.variables.get(name) ?? UNKNOWN) + (value.type === 'ArrayValue' ? APART : '') : '';
  into.variables.set(name, before + given);
  into.unexported.delete(name);
}

/** The parser leaves the escapes in a body that has no expansions. */
const hereDocument = ({ body, delimiter }: HereDoc, scope: Scope) =>
  body.parts || delimiter?.quoted ? text(body, scope) : text(body, scope).replaceAll(/\\(?:\n|([$`\\]))/g, '$1');

/** Applies the redirections around `work`, which gets the input that they give. */
function redirected(redirects: readonly Redirection[], scope: Scope, piped: string, work: (input: string) => string) {
  let input = piped;
  const outputs: { path: string; appends: boolean }[] = [];
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') input = hereDocument(redirect, scope);
    else if (redirect.type === 'HereString') input = redirect.target ? text(redirect.target, scope) : '';
    else {
      const { operator, target, descriptor } = redirect;
      for (const word of target ? fields(target, scope) : []) {
        if (operator.endsWith('&') && /^[\d-]+$/.test(word)) continue;
        const path = pathIn(scope, word);
        touch(scope, operator === '<' ? 'mention' : 'write', word);
        if (operator === '<')
          input = path.startsWith('/dev/tcp/') ? DOWNLOADED : (scope.run.files.get(path) ?? UNKNOWN);
        else if (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1)
          outputs.push({ path, appends: operator.endsWith('>>') });
      }
    }
  }
  const output = work(input);
  for (const { path, appends } of outputs)
    scope.run.files.set(path, (appends ? (scope.run.files.get(path) ?? '') : '') + output);
  return outputs.length > 0 ? '' : output;
}

function command(node: Command, scope: Scope, piped: string) {
  const words = (node.name ? [node.name, ...node.args] : []).flatMap((arg) => {
    if (arg.type === 'Word') return fields(arg, scope);
    assign(arg, scope);
    return [];
  });
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  const own = assignments.length > 0 && words.length > 0 ? subshell(scope) : scope;
  for (const assignment of assignments) {
    const { name } = assignment;
    const staysHere = words.length === 0 && (scope.unexported.has(name) || !scope.variables.has(name));
    assign(assignment, scope, own);
    if (staysHere) scope.unexported.add(name);
  }
  return redirected(
    node.redirects,
    scope,
    piped,
    (input) => shell.call(words[0] ?? '', words.slice(1), own, input) ?? invoke(words, own, input, shell),
  );
}

/** What only some branches change is unknown afterwards. */
function branches(nodes: readonly SyntaxNode[], scope: Scope, input: string) {
  const ends = nodes.map((node) => {
    const branch = subshell(scope);
    return { branch, output: walk(node, branch, input) };
  });
  const before = subshell(scope);
  for (const { branch } of ends) {
    if (branch.cwd !== before.cwd) scope.cwd = UNKNOWN;
    for (const [name, body] of branch.functions) scope.functions.set(name, body);
    for (const [name, value] of branch.variables) {
      if (value !== before.variables.get(name)) scope.variables.set(name, either(scope.variables.get(name), value));
    }
  }
  return ends.map(({ output }) => output).join('');
}

/** Two plain names are, for the guard, just some name. */
function either(before: string | undefined, after: string) {
  if (before === undefined) return after;
  return [before, after].every((value) => /^[\w-][\w.-]*$/.test(value)) ? SOME : UNKNOWN;
}

function loop({ name, wordlist, body }: For | Select, scope: Scope, input: string) {
  const values = wordlist?.flatMap((word) => fields(word, scope)) ?? (scope.variables.get('@') ?? UNKNOWN).split(APART);
  return values
    .map((value) => {
      scope.variables.set(name.value, value);
      return walk(body, scope, input);
    })
    .join('');
}

/** The programs that have run since the effect numbered `first`. */
const namesRun = ({ run }: Scope, first: number) =>
  run.effects.slice(first).flatMap((effect) => (effect.type === 'run' ? effect.words.slice(0, 1) : []));

function step(node: SyntaxNode, scope: Scope, input: string): string {
  // oxlint-disable-next-line typescript/switch-exhaustiveness-check -- The other kinds only hold words.
  switch (node.type) {
    case 'Statement': {
      const { cwd } = scope;
      const first = scope.run.effects.length;
      const output = walk(node.command, node.background ? { ...subshell(scope), isForked: true } : scope, input);
      if (scope.cwd === cwd) return output;
      const mayBeMissing = isExact(scope.cwd) && !scope.run.files.has(scope.cwd) && !scope.run.world.exists(scope.cwd);
      const stopsIfFailed =
        (node.command.type === 'Command' && scope.variables.has('-e')) ||
        namesRun(scope, first).some((name) => name === 'exit' || name === 'return');
      scope.cwdIfFailed = mayBeMissing && !stopsIfFailed ? cwd : undefined;
      return output;
    }
    case 'Command':
      return command(node, scope, input);
    case 'Pipeline':
      if (node.commands.length === 1) return sequence(node.commands, scope, input);
      return node.commands.reduce((piped, each) => walk(each, { ...subshell(scope), isForked: true }, piped), input);
    case 'AndOr':
      return node.commands.reduce((output, each, index) => {
        if (node.operators[index - 1] !== '||') return output + walk(each, scope, input);
        const fallback = branches([each], scope, input);
        return fallback.includes(DOWNLOADED) ? output + DOWNLOADED : output || fallback;
      }, '');
    case 'CompoundList':
      return sequence(node.commands, scope, input);
    case 'BraceGroup':
      return walk(node.body, scope, input);
    case 'Subshell':
    case 'Coproc':
      return walk(node.body, subshell(scope), input);
    case 'Redirected':
      return redirected(node.redirects, scope, input, (given) => walk(node.command, scope, given));
    case 'If':
      walk(node.clause, scope, input);
      return branches([node.then, ...node.elif, ...(node.else ? [node.else] : [])], scope, input);
    case 'Elif':
      return sequence([node.clause, node.then], scope, input);
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) visit(word, scope);
      return branches(
        node.items.map(({ body }) => body),
        scope,
        input,
      );
    case 'For':
    case 'Select':
      return loop(node, scope, input);
    case 'While':
    case 'ArithmeticFor': {
      const first = scope.run.effects.length;
      const head =
        node.type === 'While' ? [node.clause] : [node.initialize, node.test, node.update].flatMap((each) => each ?? []);
      const output = sequence([...head, node.body], scope, input);
      const isEndless =
        node.type === 'While'
          ? /^(?:true|:)$/.test(namesRun(scope, first)[0] ?? '') && node.kind === 'while'
          : !node.test;
      if (isEndless && node.body.commands.every(({ background }) => background))
        scope.run.effects.push({ type: 'finding', rule: 'fork-bomb', about: 'This loop' });
      return output;
    }
    case 'Function':
      scope.functions.set(node.name.value, node);
      return '';
    default:
      visit(node, scope);
      return '';
  }
}

function walk(node: SyntaxNode, scope: Scope, input: string) {
  const { run } = scope;
  if (++run.depth > MAX_DEPTH) throw new TooMuch();
  const output = run.spend(step(node, scope, input));
  run.depth--;
  return output;
}

/** The parser is slow on deeply nested expansions, so they are counted first, roughly. */
function isTooDeep(source: string) {
  let depth = 0;
  for (const [mark] of source.matchAll(/\$[({]|[)}]/g)) {
    depth = mark.startsWith('$') ? depth + 1 : Math.max(0, depth - 1);
    if (depth > MAX_DEPTH) return true;
  }
  return false;
}

export function effectsOf(source: string, cwd: string, world: World): Effect[] {
  if (source.length > MAX_SOURCE_CHARS) return [unparsed('it is too long')];
  if (isTooDeep(source)) return [unparsed('it is nested too deeply')];
  const scope = rootScope(world, cwd);
  try {
    // The stand-ins for what is unknown must not come from outside.
    shell.source(source.replaceAll(/[\uE000-\uE010]/g, UNKNOWN), scope, '');
    for (const trap of scope.run.atExit) trap();
  } catch (error) {
    if (!(error instanceof TooMuch || error instanceof RangeError)) throw error;
    scope.run.effects.push(unparsed('it is too long, or nested too deeply'));
  }
  return scope.run.effects;
}
