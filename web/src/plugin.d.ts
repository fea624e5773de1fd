/** The default export of the project's `page/plugin.ts`, if it has one. The command writes this module. */
import type { App } from './page/types.js';

export default function plugin(app: App): unknown;
