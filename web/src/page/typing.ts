/**
 * An unseen text field, which has the focus while the game's own does: only that brings up a phone's keyboard, an input
 * method, or a paste. Invariant: it is empty except while something is being composed.
 */
import type { Input } from '../messages.js';

/** Sends what is typed until `signal` aborts, and then gives the focus back to `frame`. */
export function followTyping(
  [canvas, frame]: [HTMLCanvasElement, HTMLElement],
  signal: AbortSignal,
  input: (input: Input) => void,
): void {
  if (signal.aborted) return;
  const [field, { left, bottom }] = [document.createElement('input'), canvas.getBoundingClientRect()];
  // A smaller font would make a phone zoom in.
  field.style.cssText = `position:fixed;left:${left}px;top:${Math.min(bottom, innerHeight) - 24}px;width:1px;opacity:0;font-size:16px;pointer-events:none`;
  Object.assign(field, {
    autocapitalize: 'off',
    autocomplete: 'off',
    spellcheck: false,
    ariaLabel: 'Text for the game',
  });
  (document.fullscreenElement === frame && frame !== canvas ? frame : document.body).append(field);

  const commit = (): void => {
    if (field.value) input({ text: field.value });
    field.value = '';
  };
  const key = (event: KeyboardEvent): void => {
    event.stopPropagation();
    // A phone's keys have no code.
    const code = event.code || event.key;
    if (event.type === 'keyup') input({ release: code });
    else if (!event.isComposing) input(event.repeat ? { repeat: code } : { press: code });
    if (code === 'Tab') event.preventDefault();
  };
  const focus = (): void => field.focus({ preventScroll: true });
  field.addEventListener('keydown', key);
  field.addEventListener('keyup', key);
  field.addEventListener('input', (event) => void ((event as InputEvent).isComposing || commit()));
  field.addEventListener('compositionupdate', ({ data }) => input({ compose: data }));
  field.addEventListener('compositionend', () => {
    input({ compose: '' });
    commit();
  });
  // A click takes the focus, and a phone shows its keyboard only after one.
  canvas.addEventListener('click', focus, { signal });
  signal.addEventListener('abort', () => {
    if (document.activeElement === field) frame.focus({ preventScroll: true });
    field.remove();
  });
  focus();
}
