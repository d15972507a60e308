/** The fonts and styles that every view starts from. */
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './tokens.css';
import './base.css';
import './controls.css';
import './overlays.css';
