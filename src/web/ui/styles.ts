/** The fonts and styles that every view starts from. */
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
// The terminal's style sheet names this font anew. The build collects licences only from what code imports.
import '@fontsource/noto-sans-symbols-2/symbols-400.css';
import './tokens.css';
import './base.css';
import './controls.css';
import './overlays.css';
