/** The editor's page: its layout and its keys. It does nothing that another client of the session could not. */
import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Assets } from './assets.js';
import { Errors, errorCount } from './errors.js';
import { follow } from './gestures.js';
import { Inspector } from './inspector.js';
import { ask } from './link.js';
import { Profiler } from './profiler.js';
import { duplicate, focus, remove, select } from './selection.js';
import { act, listen, start, state, update } from './state.js';
import { Tape } from './tape.js';
import { Timeline } from './timeline.js';
import { redo, save, Toolbar, undo } from './toolbar.js';
import { Tree } from './tree.js';
import { Viewport } from './viewport.js';
import { Button, Problem } from './widgets.js';

const DRAWERS = { Assets, Timeline, Errors, Profiler, Tape };
const KEYS: Record<string, () => unknown> = {
  'Ctrl+s': save,
  'Ctrl+z': undo,
  'Ctrl+Shift+z': redo,
  'Ctrl+y': redo,
  'Ctrl+d': duplicate,
  delete: remove,
  escape: () => select(),
  f: focus,
  w: () => update({ tool: 'move' }),
  e: () => update({ tool: 'rotate' }),
  r: () => update({ tool: 'scale' }),
};

function onKey(event: KeyboardEvent): void {
  const chord = `${event.ctrlKey || event.metaKey ? 'Ctrl+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.key.toLowerCase()}`;
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!KEYS[chord] || (isTyping && chord !== 'Ctrl+s')) return;
  event.preventDefault();
  // What is being typed is part of what is saved.
  if (isTyping) (event.target as HTMLElement).blur();
  KEYS[chord]();
}

/** The gap beside a panel, which drags the variable that is its size. */
function Edge({ side }: { side: 'left' | 'right' | 'bottom' }) {
  const move = ({ clientX, clientY }: PointerEvent): void => {
    const size = { left: clientX, right: innerWidth - clientX, bottom: innerHeight - clientY }[side];
    document.body.style.setProperty(`--${side}`, `clamp(120px, ${size - 6}px, 60%)`);
  };
  return <div class={`edge ${side}`} onPointerDown={() => follow({ move, end() {} })} />;
}

function Drawer() {
  const [shown, setShown] = useState('Assets');
  // The others keep what they have recorded.
  const isKept = (name: string): boolean => name === shown || (name !== 'Timeline' && name !== 'Errors');
  return (
    <footer class="panel">
      <header>
        <div class="tabs" role="tablist">
          {Object.keys(DRAWERS).map((name) => (
            <div key={name} class={`tab ${name === shown ? 'shown' : ''}`}>
              <button type="button" role="tab" aria-selected={name === shown} onClick={() => setShown(name)}>
                {name}
                {name === 'Errors' && errorCount() > 0 && <span class="badge">{errorCount()}</span>}
              </button>
            </div>
          ))}
        </div>
      </header>
      {Object.entries(DRAWERS).map(([name, Panel]) => (
        <div key={name} role="tabpanel" aria-label={name} hidden={name !== shown}>
          {isKept(name) && <Panel />}
        </div>
      ))}
    </footer>
  );
}

function Notices() {
  const { isConnected, workspace, notice } = state;
  return (
    <div class="notices" role="alert">
      {isConnected === false && (
        <div>
          <span>
            The session cannot be reached. This page goes on trying; if it has ended, run <code>oriel editor</code>{' '}
            again.
          </span>
        </div>
      )}
      {workspace?.conflicts.map((scene) => (
        <div key={scene}>
          <span>{scene} has changed on disk, so these edits of it cannot be saved.</span>
          <Button
            label="Take the file"
            hint="drops the edits"
            press={() => act(() => ask('scene.revert', { scene }))}
          />
        </div>
      ))}
      {notice && (
        <div>
          <Problem failure={notice} />
          <Button label="Dismiss" icon="close" press={() => update({ notice: undefined })} />
        </div>
      )}
    </div>
  );
}

function Editor() {
  const [, setChanges] = useState(0);
  useEffect(() => {
    listen(() => setChanges((count) => count + 1));
    addEventListener('keydown', onKey);
    start();
  }, []);
  document.title = `${state.workspace?.unsaved.length ? '• ' : ''}${state.workspace?.name ?? 'Editor'} – Oriel`;
  return (
    <>
      <Toolbar />
      <Tree />
      <Edge side="left" />
      <Viewport />
      <Edge side="right" />
      <Inspector />
      <Edge side="bottom" />
      <Drawer />
      <Notices />
    </>
  );
}

render(<Editor />, document.body);
