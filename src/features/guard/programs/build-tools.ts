/** Compilers and formatters. They destroy little, so a path that is not known is let through. */
import { pathIn } from '../shell/scope.ts';
import { named, readOptions, type Invocation, type Program } from './invocation.ts';

const OUTPUTS = '-o --output --outDir --out-dir --outdir --outfile --target-dir';

function write({ scope, touch }: Invocation, words: string[]) {
  touch(
    'write',
    words.filter((word) => pathIn(scope, word).startsWith('/')),
  );
}

/** It rewrites its operands when it is given one of `options`, or always if there are none. */
const formatter =
  (options?: string): Program =>
  (invocation) => {
    const { operands, has } = readOptions(invocation.args, '-c --config --config-path --ignore-path');
    if (options ? has(options) : !has('--check --diff')) write(invocation, operands);
  };

export const BUILD_TOOLS: Record<string, Program> = {
  ...named('cc c++ gcc g++ clang clang++ rustc go swiftc tsc esbuild pandoc', (invocation) =>
    write(invocation, readOptions(invocation.args, OUTPUTS).values(OUTPUTS)),
  ),
  ...named('prettier eslint biome oxlint ruff gofmt goimports shfmt', formatter('-w --write --fix')),
  ...named('clang-format yq', formatter('-i')),
  ...named('black isort rustfmt oxfmt', formatter()),
};
