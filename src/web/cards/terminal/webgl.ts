/** The few WebGL contexts that a page's terminals share. A terminal without one is drawn in the DOM. */
import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';

/** Browsers take a page's oldest context away at 16, and at 8 on a phone. */
const MAX_CONTEXTS = 4;

/** WebGL on the processor is slower than the DOM. */
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

function hasGraphicsCard() {
  const gl = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const name = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  const isSoftware = SOFTWARE.test(String(gl.getParameter(name)));
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return !isSoftware;
}

export function createContextPool() {
  const isUsable = hasGraphicsCard();
  const lent = new Map<Terminal, WebglAddon>();
  /** What has lost a context would only lose the next. */
  const failed = new WeakSet<Terminal>();

  function takeBack(xterm: Terminal) {
    lent.get(xterm)?.dispose();
    lent.delete(xterm);
  }

  function fail(xterm: Terminal) {
    failed.add(xterm);
    takeBack(xterm);
  }

  function lend(xterm: Terminal) {
    if (!isUsable || lent.size >= MAX_CONTEXTS || lent.has(xterm) || failed.has(xterm)) return;
    try {
      const addon = new WebglAddon();
      lent.set(xterm, addon);
      xterm.loadAddon(addon);
      // The addon's own event comes only after it has shown nothing for three seconds.
      xterm.element?.addEventListener('webglcontextlost', () => lent.get(xterm) === addon && fail(xterm), true);
    } catch {
      fail(xterm);
    }
  }

  return { isUsable, lend, takeBack };
}
