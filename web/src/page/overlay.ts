/** Progress and errors, over the canvas. Invariant: whatever a game says is shown as text. */
import { describe, type Failure } from '../errors.js';

const MOST_NOTICES = 20;
const HEADINGS: Readonly<Record<string, string>> = {
  'webgpu-missing': 'This game needs a browser with WebGPU.',
  'recovery-failed': 'The graphics device keeps stopping.',
  'fetch-failed': 'Part of the game could not be downloaded.',
};

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  style: string,
  text = '',
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  [made.style.cssText, made.textContent] = [style, text];
  return made;
}

export class Overlay {
  readonly #root = element('div', 'position: absolute; overflow: auto; color: white; font: 16px sans-serif');
  readonly #bar = element('progress', 'position: absolute; left: 20%; top: 50%; width: 60%');
  readonly #heading = element('div', 'padding: 0.5em 1em');
  readonly #notice = element(
    'pre',
    'margin: 0; padding: 1em; white-space: pre-wrap; font-size: 13px; background: #500e',
  );
  readonly #observer = new ResizeObserver(() => this.#place());
  readonly #canvas: () => HTMLCanvasElement;

  constructor(canvas: () => HTMLCanvasElement) {
    this.#canvas = canvas;
    [this.#notice.role, this.#bar.ariaLabel] = ['alert', 'Loading'];
  }

  /** From 0 to 1. */
  progress(done: number): void {
    this.#bar.value = done;
    this.#show(false, done < 1 ? [this.#bar] : []);
  }

  /** An error that the game goes on after. */
  warn(error: Failure): void {
    if (this.#notice.childNodes.length < MOST_NOTICES) this.#notice.append(`${describe(error)}\n`);
    this.#show(false, []);
  }

  /** The error screen, with a button for each choice. */
  fail(error: Failure, saved: boolean, choices: Record<string, () => void>): void {
    const words = `${HEADINGS[error.code] ?? 'The game has stopped.'}${saved ? ' Your progress is saved.' : ''}`;
    const buttons = Object.entries(choices).map(([label, onclick]) =>
      Object.assign(element('button', 'margin: 0.5em 0.5em 0 0; font: inherit', label), { onclick }),
    );
    const href = new URL('../../diagnostics.html', import.meta.url).href;
    const link = Object.assign(element('a', 'color: inherit', 'Check this browser'), { href, target: '_blank' });
    this.#heading.replaceChildren(element('div', '', words), ...buttons, link);
    this.#notice.prepend(`${describe(error)}\n`);
    this.#show(true, [this.#heading]);
  }

  clear(): void {
    this.#observer.disconnect();
    this.#notice.replaceChildren();
    this.#root.remove();
  }

  #place(): void {
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.#canvas();
    const [left, top, width, height] = [offsetLeft, offsetTop, offsetWidth, offsetHeight].map((it) => `${it}px`);
    Object.assign(this.#root.style, { left, top, width, height });
  }

  #show(isFinal: boolean, parts: HTMLElement[]): void {
    const canvas = this.#canvas();
    const [background, pointerEvents] = isFinal ? ['#000c', 'auto'] : ['none', 'none'];
    Object.assign(this.#root.style, { background, pointerEvents });
    this.#place();
    for (const watched of [canvas, document.documentElement]) this.#observer.observe(watched);
    this.#root.replaceChildren(...parts, ...(this.#notice.firstChild ? [this.#notice] : []));
    if (!this.#root.firstChild) this.#root.remove();
    else if (this.#root.previousSibling !== canvas) canvas.after(this.#root);
  }
}
