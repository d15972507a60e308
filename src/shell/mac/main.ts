/** The island's window on macOS, and an app window for the canvas. It runs in Electron, and has not been run yet. */
import { join } from 'node:path';
import { app, BrowserWindow, globalShortcut, Menu, nativeImage, screen, shell, Tray } from 'electron';
import {
  isWebLink,
  scriptFor,
  SHELL_MENU,
  SHELL_READY,
  SHELL_URL_VARIABLE,
  type FromShell,
  type Rect,
  type ToShell,
} from '../../contract/shell.ts';
import { isInside, notchOf, placeOnMac } from '../geometry.ts';

const url = new URL(process.env[SHELL_URL_VARIABLE] ?? '');
const isOurs = (link: string) => URL.parse(link)?.origin === url.origin;

const ownDisplay = () => screen.getAllDisplays().find(({ internal }) => internal) ?? screen.getPrimaryDisplay();

function keepToOurPages({ webContents }: BrowserWindow) {
  webContents.on('will-navigate', (event) => isOurs(event.url) || event.preventDefault());
  webContents.setWindowOpenHandler(({ url: link }) => {
    if (isWebLink(link)) void shell.openExternal(link);
    return { action: 'deny' };
  });
}

let canvas: BrowserWindow | undefined;

/** An open window takes the link too: it only changes the fragment, and signs in a page whose session has ended. */
function openCanvas(link: string) {
  if (!isOurs(link)) return;
  void app.dock?.show();
  if (!canvas || canvas.isDestroyed()) {
    canvas = new BrowserWindow({ width: 1440, height: 900, title: 'Skerry' }).on('closed', () => app.dock?.hide());
    keepToOurPages(canvas);
  }
  // The island is a panel, so a click on it has not brought this app to the front.
  app.focus({ steal: true });
  canvas.show();
  void canvas.loadURL(link);
}

/** Kept here, or it would be collected and leave the menu bar. */
let tray: Tray | undefined;

function openIsland() {
  const window = new BrowserWindow({
    ...placeOnMac(ownDisplay()),
    type: 'panel',
    show: false,
    frame: false,
    transparent: true,
    hasShadow: false,
    resizable: false,
    movable: false,
    roundedCorners: false,
    acceptFirstMouse: true,
    enableLargerThanScreen: true,
    webPreferences: { preload: join(import.meta.dirname, 'shell-preload.cjs'), backgroundThrottling: false },
  });
  const tell = (message: FromShell) => void window.webContents.executeJavaScript(scriptFor(message));
  const toggle = () => tell({ type: 'toggle' });
  let shape: Rect[] = [];
  let pointer = { x: -1, y: -1 };
  let isReady = false;

  const letThrough = () => window.setIgnoreMouseEvents(!isInside(shape, pointer), { forward: true });

  /** Also after showing, when macOS pushes a window below the menu bar. */
  function place() {
    window.setBounds(placeOnMac(ownDisplay()));
    tell({ type: 'notch', size: notchOf(ownDisplay()) });
  }

  function hear(message: ToShell) {
    if (message.type === 'focus') window[message.wanted ? 'focus' : 'blur']();
    else if (message.type === 'open') openCanvas(message.url);
    else if (message.type === 'shape') {
      shape = message.rects;
      letThrough();
    } else {
      globalShortcut.unregisterAll();
      if (message.keys.length > 0 && !globalShortcut.register(message.keys.join('+'), toggle))
        tell({ type: 'hotkeyTaken' });
      window.showInactive();
      place();
      if (!isReady) console.log(SHELL_READY);
      isReady = true;
    }
  }

  window.webContents.ipc.on('shell', (_, json: string) => hear(JSON.parse(json) as ToShell));
  window.webContents.ipc.on('pointer', (_, point: typeof pointer) => {
    pointer = point;
    letThrough();
  });
  window.setAlwaysOnTop(true, 'screen-saver');
  window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true });
  keepToOurPages(window);
  letThrough();
  screen.on('display-added', place).on('display-removed', place).on('display-metrics-changed', place);
  process.on('SIGUSR2', toggle);

  tray = new Tray(nativeImage.createEmpty());
  tray.setTitle('Skerry');
  tray.setContextMenu(
    Menu.buildFromTemplate(
      SHELL_MENU.map(({ label, message }) => ({ label, click: () => (message ? tell(message) : app.quit()) })),
    ),
  );
  void window.loadURL(url.href);
}

app.dock?.hide();
void app.whenReady().then(openIsland);
