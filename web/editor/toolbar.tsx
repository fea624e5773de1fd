/** The bar along the top: history, time and publishing. */
import { useState } from 'preact/hooks';
import { ask } from './link.js';
import { isAboutPreview, pause, play, resume, step, stop } from './playing.js';
import { act, state } from './state.js';
import { Button } from './widgets.js';

export const undo = () => state.workspace?.undo && act(() => ask('scene.undo'));
export const redo = () => state.workspace?.redo && act(() => ask('scene.redo'));
export const save = () => act(() => ask('scene.save'));

function Publish() {
  const [[address, setAddress], [debug, setDebug]] = [useState<string>(), useState(false)];
  const publish = async (): Promise<void> => {
    setAddress(undefined);
    await ask('scene.save');
    setAddress((await ask<{ address: string }>('publish', { debug })).address);
  };
  return (
    <>
      {address && (
        <a href={address} target="_blank" rel="noopener noreferrer">
          {address}
        </a>
      )}
      <label class="dim" title="Skips optimising. The build is large and slow.">
        <input type="checkbox" checked={debug} onChange={(event) => setDebug(event.currentTarget.checked)} /> Debug
      </label>
      <Button
        label="Publish"
        hint="saves, and makes a web build"
        isMain
        isOff={!!state.busy}
        press={() => act(publish, 'Publishing')}
      />
    </>
  );
}

export function Toolbar() {
  const { workspace } = state;
  const timed = isAboutPreview() ? state.target : play();
  const [isRunning, unsaved] = [timed?.state === 'running', workspace?.unsaved ?? []];
  return (
    <header class="toolbar">
      <div>
        <svg class="logo" viewBox="0 0 16 16" role="img" aria-label="Oriel">
          <path d="M2.5 14.5V7a5.5 5.5 0 0111 0v7.5zM8 1.5v13M2.5 8.5h11" />
        </svg>
        <h1>{workspace?.name}</h1>
        <Button label="Undo" icon="undo" hint={workspace?.undo} isOff={!workspace?.undo} press={undo} />
        <Button label="Redo" icon="redo" hint={workspace?.redo} isOff={!workspace?.redo} press={redo} />
        <Button label="Save" hint={unsaved.join(', ')} isOff={!unsaved.length} press={save} />
        {unsaved.length > 0 && <span class="dot" />}
      </div>
      <div>
        <div class="group">
          <Button label="Play" icon="play" isOn={isRunning} press={resume} />
          <Button label="Pause" icon="pause" isOff={!isRunning} press={pause} />
          <Button label="Step" icon="step" hint="one tick" press={step} />
          <Button label="Stop" icon="stop" hint="back to the beginning" isOff={!play()?.tick} press={stop} />
        </div>
        <output class="dim" aria-label="Tick">
          tick {timed?.tick ?? 0}
        </output>
      </div>
      <div>
        <Publish />
      </div>
    </header>
  );
}
