/** The registry as plain JSON, made by the build, so that the CLI starts without loading a schema library. */
declare module 'virtual:manifest' {
  export const manifest: import('../contract/manifest.ts').Manifest;
}
