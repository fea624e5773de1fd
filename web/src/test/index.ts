/** The `oriel/test` module: all that a playtest imports. What it offers keeps working. */

export { type Expectation, expect } from './expect.js';
export type { Game, InputEvent, PictureOptions, StepOptions, Stepped, UiItem } from './game.js';
export { type TestOptions, test } from './tests.js';
