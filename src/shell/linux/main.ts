/** The island's window on Linux. It runs in gjs, and speaks to its page as contract/shell.ts says. */
import Cairo from 'cairo';
import Gdk, { type Window } from 'gi://Gdk?version=3.0';
import GdkX11 from 'gi://GdkX11?version=3.0';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Gtk from 'gi://Gtk?version=3.0';
import Keybinder from 'gi://Keybinder?version=3.0';
import WebKit from 'gi://WebKit2?version=4.1';
import System from 'system';
import {
  isWebLink,
  scriptFor,
  SHELL_MENU,
  SHELL_READY,
  SHELL_SIZE,
  SHELL_URL_VARIABLE,
  type FromShell,
  type Rect,
  type ToShell,
} from '../../contract/shell.ts';
import { placeOn } from '../geometry.ts';

const SIGUSR2 = 12;

const [icon = ''] = System.programArgs;
const url = GLib.getenv(SHELL_URL_VARIABLE) ?? '';
const page = url.slice(0, url.indexOf('#'));
GLib.unsetenv(SHELL_URL_VARIABLE);
GLib.set_prgname('skerry');
Gtk.init(null);
// Only this window needs X11, and a browser that it opens should choose for itself.
GLib.unsetenv('GDK_BACKEND');

const window = new Gtk.Window({
  title: 'Skerry island',
  type_hint: Gdk.WindowTypeHint.UTILITY,
  decorated: false,
  resizable: false,
  app_paintable: true,
  focus_on_map: false,
  skip_taskbar_hint: true,
  skip_pager_hint: true,
});
const screen = window.get_screen();
const view = new WebKit.WebView({ web_context: WebKit.WebContext.new_ephemeral() });
const tell = (message: FromShell) => view.evaluate_javascript(scriptFor(message), -1, null, null, null, null);
const toggle = () => tell({ type: 'toggle' });

let shape: Rect[] = [];
let hotkey = '';
let hadFocus: Window | null = null;

/** With no compositor nothing is transparent, so the window itself is cut to the shape. */
function reshape() {
  const region = new Cairo.Region();
  for (const rect of shape) region.unionRectangle(rect);
  window.input_shape_combine_region(region);
  window.shape_combine_region(screen.is_composited() ? null : region);
}

function place() {
  const display = Gdk.Display.get_default();
  const { x, y } = placeOn((display.get_primary_monitor() ?? display.get_monitor(0)).get_workarea());
  window.move(x, y);
}

function noteFocus() {
  if (!window.is_active) hadFocus = screen.get_active_window();
}

function setFocus(wanted: boolean) {
  const now = GdkX11.x11_get_server_time(window.get_window());
  noteFocus();
  if (wanted) window.present_with_time(now);
  else if (window.is_active) hadFocus?.focus(now);
}

function bind(keys: string[]) {
  if (hotkey) Keybinder.unbind(hotkey);
  hotkey = keys.map((key, index) => (index < keys.length - 1 ? `<${key}>` : key.replace(/^f(?=\d)/, 'F'))).join('');
  if (hotkey && !Keybinder.bind(hotkey, toggle)) tell({ type: 'hotkeyTaken' });
}

function openLink(link: string) {
  if (isWebLink(link)) Gio.AppInfo.launch_default_for_uri(link, null);
}

let isReady = false;
function hear(message: ToShell) {
  if (message.type === 'focus') setFocus(message.wanted);
  else if (message.type === 'open') openLink(message.url);
  else if (message.type === 'shape') {
    shape = message.rects;
    reshape();
  } else {
    bind(message.keys);
    if (!isReady) print(SHELL_READY);
    isReady = true;
  }
}

const menu = new Gtk.Menu();
for (const { label, message } of SHELL_MENU) {
  const item = new Gtk.MenuItem({ label });
  item.connect('activate', () => (message ? tell(message) : Gtk.main_quit()));
  menu.add(item);
}
menu.show_all();

// Exported, or it would be collected and leave the tray.
export const tray = new Gtk.StatusIcon({ file: icon, tooltip_text: 'Skerry' });
tray.connect('activate', toggle);
tray.connect('popup-menu', () => menu.popup_at_pointer(null));

// Some desktops have no tray, so the island itself has the menu too.
view.connect('context-menu', (_view, _menu, _event, hit) => {
  if (hit.context_is_editable() || hit.context_is_selection()) return false;
  menu.popup_at_pointer(null);
  return true;
});
view.connect('decide-policy', (_view, decision, type) => {
  if (type === WebKit.PolicyDecisionType.RESPONSE) return false;
  const link = decision.get_navigation_action().get_request().get_uri();
  if (type === WebKit.PolicyDecisionType.NAVIGATION_ACTION && link.startsWith(page)) return false;
  decision.ignore();
  openLink(link);
  return true;
});
view.connect('web-process-terminated', () => view.reload());
const messages = view.get_user_content_manager();
messages.connect('script-message-received::skerry', (_manager, result) =>
  hear(JSON.parse(result.get_js_value().to_string()) as ToShell),
);
messages.register_script_message_handler('skerry');
view.set_background_color(new Gdk.RGBA());
view.load_uri(url);

Keybinder.init();
Keybinder.set_use_cooked_accelerators(false);
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, SIGUSR2, () => {
  toggle();
  // True keeps the handler for the next signal.
  return true;
});
screen.connect('monitors-changed', place);
screen.connect('composited-changed', reshape);
// A click gives the window the keyboard, and the pointer comes before the click.
window.connect('enter-notify-event', noteFocus);
window.connect('destroy', () => Gtk.main_quit());

window.set_visual(screen.get_rgba_visual());
window.set_size_request(SHELL_SIZE.width, SHELL_SIZE.height);
window.set_keep_above(true);
window.stick();
window.add(view);
place();
reshape();
window.show_all();
view.grab_focus();
Gtk.main();
