/**
 * Builds the package into `dist`. Everything but the native addons and Playwright is bundled, and the programs are
 * CommonJS because Node starts that faster.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import sharp from 'sharp';
import { build, runnerImport } from 'vite';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const { version, dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const common = { configFile: false, logLevel: 'warn' };

async function manifestPlugin() {
  const { module } = await runnerImport(join(root, 'src/contract/manifest.ts'), common);
  const json = JSON.stringify(module.createManifest(version, devDependencies.electron));
  return {
    name: 'manifest',
    resolveId: (id) => (id === 'virtual:manifest' ? '\0manifest' : undefined),
    load: (id) => (id === '\0manifest' ? `export const manifest = JSON.parse(${JSON.stringify(json)});` : undefined),
  };
}

/** Each program is bundled alone, so that none loads a chunk for the sake of another. */
function buildProgram(folder, plugins, format = 'cjs') {
  const name = folder.replace('/', '-');
  const extension = format === 'cjs' ? 'cjs' : 'mjs';
  return build({
    ...common,
    root,
    plugins,
    // The headless emulator's package names a module file that it does not have.
    resolve: { alias: { '@xterm/headless': '@xterm/headless/lib-headless/xterm-headless.mjs' } },
    ssr: { noExternal: true, external: Object.keys(dependencies) },
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    build: {
      ssr: `src/${folder}/main.ts`,
      target: 'node20',
      write: false,
      license: { fileName: `licenses/${name}.md` },
      rolldownOptions: {
        checks: { bundlerTimings: false },
        // What Electron and gjs supply to the island's shells.
        external: folder.startsWith('shell/') ? [/^(electron|cairo|system|gi:.*)$/] : [],
        // It takes a few functions from the daemon's features, and must not load what their neighbours need.
        treeshake: name === 'outpost' ? { moduleSideEffects: false } : true,
        output: {
          format,
          // It is parsed anew at each call.
          minify: name === 'cli',
          // It is sent as one file to an account or a container.
          codeSplitting: name !== 'desktop',
          entryFileNames: `${name}.${extension}`,
          chunkFileNames: `${name}-[name]-[hash].${extension}`,
          postBanner: ({ isEntry }) => (isEntry && name === 'cli' ? '#!/usr/bin/env node' : ''),
        },
      },
    },
  });
}

/** Each page is bundled alone, so that all it needs for its first paint is one script and one style sheet. */
function buildPage(folder, page = '') {
  return build({
    ...common,
    root: join(root, folder),
    plugins: [react()],
    // Nothing is inlined, since the pages' policy allows fonts only from files.
    build: {
      write: false,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1500,
      license: { fileName: join(page, 'licenses.md') },
      // Libraries carry directives for React's server and compiler, which mean nothing in a bundle.
      rolldownOptions: {
        input: join(root, folder, page, 'index.html'),
        // What the island loads late, the canvas around it may need at once.
        checks: { moduleLevelDirective: false, bundlerTimings: false, ineffectiveDynamicImport: false },
        output: { codeSplitting: { groups: [{ name: 'first', tags: ['$initial'] }] } },
      },
    },
  });
}

/** A script that a browser runs: in every page of the shared browser, or in the extension. */
function buildScript(entry, file) {
  const lib = { entry, name: 'skerry', formats: ['iife'], fileName: () => file };
  const license = { fileName: `licenses/${file.replace('/', '-')}.md` };
  return build({ ...common, root, build: { write: false, lib, license } }).then(([bundle]) => bundle);
}

const filesOf = ({ output }, folder = '') =>
  output.map((file) => [join(dist, folder, file.fileName), Buffer.from(file.code ?? file.source)]);

/** The phone's listener serves this folder alone. Its text is compressed here, once. */
async function buildPhone() {
  const source = join(root, 'src/web/phone');
  const files = filesOf(await buildPage('src/web/phone'), 'phone');
  const icon = (size) => sharp(join(root, 'src/web/ui/logo.svg')).resize(size).png().toBuffer();
  return [
    ...files,
    ...files.filter(([path]) => /\.(?:js|css)$/.test(path)).map(([path, content]) => [`${path}.gz`, gzipSync(content)]),
    [join(dist, 'phone/manifest.json'), readFileSync(join(source, 'manifest.json'))],
    [join(dist, 'phone/icon-192.png'), await icon(192)],
    [join(dist, 'phone/icon-512.png'), await icon(512)],
  ];
}

/** What the sandbox's library runs, and so cannot be bundled. */
const vendored = [
  'seccomp/x64/apply-seccomp',
  'seccomp/arm64/apply-seccomp',
  'java-proxy-agent/srt-proxy-agent.jar',
].map((name) => [
  join(dist, 'vendor', name),
  readFileSync(join(root, 'node_modules/@anthropic-ai/sandbox-runtime/vendor', name)),
]);

const extension = ['manifest.json', 'popup.html'].map((name) => [
  join(dist, 'extension', name),
  readFileSync(join(root, 'src/extension', name)),
]);

const logo = [join(dist, 'logo.svg'), readFileSync(join(root, 'src/web/ui/logo.svg'))];

function replace(path, content) {
  if (existsSync(path) && readFileSync(path).equals(content)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content, { mode: /(?:cli\.cjs|apply-seccomp)$/.test(path) ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

/** A daemon may be running from `dist`, so files are replaced whole, and the stamp that it watches comes last. */
function publish(files) {
  const hash = createHash('sha256');
  for (const [path, content] of files) {
    replace(path, content);
    hash.update(relative(dist, path)).update(content);
  }
  const stamp = join(dist, 'build.json');
  replace(stamp, Buffer.from(`${JSON.stringify({ version, id: hash.digest('hex').slice(0, 16) })}\n`));

  for (const entry of readdirSync(dist, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && path !== stamp && !files.has(path)) rmSync(path);
  }
}

process.env.NODE_ENV = 'production';
const plugins = [await manifestPlugin()];
const [pages, phone, ...programs] = await Promise.all([
  Promise.all(['', 'island', 'surface'].map((page) => buildPage('src/web', page))),
  buildPhone(),
  buildScript('src/web/phone/worker/main.ts', 'phone/worker.js'),
  ...[
    'cli',
    'daemon',
    'keeper',
    'hook',
    'desktop',
    'desktop/window',
    'setup',
    'script',
    'tether',
    'outpost',
    'bridge/acp',
    'bridge/connector',
    'sandbox/outside',
    'sandbox/inside',
    'shell/mac',
    'shell/preload',
  ].map((folder) => buildProgram(folder, plugins)),
  buildScript('src/plugin/frame.ts', 'plugin-sdk.js'),
  buildScript('src/features/browser/page/main.ts', 'page.js'),
  ...['worker', 'popup'].map((name) => buildScript(`src/extension/${name}.ts`, `extension/${name}.js`)),
  // These are modules that another program imports.
  ...['bridge/opencode', 'bridge/pi', 'shell/linux', 'plugin/host', 'hub/worker'].map((folder) =>
    buildProgram(folder, plugins, 'es'),
  ),
]);
const containerfile = [
  join(dist, 'desktop-image/Containerfile'),
  readFileSync(join(root, 'src/desktop/Containerfile')),
];
publish(
  new Map([
    ...vendored,
    ...extension,
    logo,
    containerfile,
    ...pages.flatMap((page) => filesOf(page, 'web')),
    ...phone,
    ...programs.flatMap((program) => filesOf(program)),
  ]),
);
