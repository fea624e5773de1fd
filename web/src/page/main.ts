/** The page of a project that has none of its own: one game, which fills it. */
import plugin from '../plugin.js';
import site from '../site.js';
import { createApp } from './app.js';

document.title = site.title;
plugin(createApp(document.querySelector('canvas') as HTMLCanvasElement, { frame: document.documentElement }));
