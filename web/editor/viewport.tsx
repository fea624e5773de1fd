/** The tabs of the targets, and the picture of the one that is shown. */
import { press, wheel } from './gestures.js';
import { Handles } from './handles.js';
import { canvas, redraw } from './picture.js';
import * as playing from './playing.js';
import { focus } from './selection.js';
import { Sound } from './sound.js';
import { act, askShown, close, isSceneFile, PLAY, show, state, type Tab, update } from './state.js';
import { Button, Icon, iconOfKind } from './widgets.js';

const TOOLS = [
  ['move', 'Move', 'W'],
  ['rotate', 'Rotate', 'E'],
  ['scale', 'Scale', 'R'],
] as const;

/** Whether the pointer and the keys over the picture are the game's. */
const isGames = (): boolean => state.tab === PLAY && !state.observer?.active;

function TabButton({ tab }: { tab: Tab }) {
  const isUnsaved = state.workspace?.unsaved.includes(tab.asset ?? '');
  return (
    <div class={`tab ${state.tab === tab ? 'shown' : ''}`}>
      <button type="button" role="tab" aria-selected={state.tab === tab} title={tab.asset} onClick={() => show(tab)}>
        <Icon name={tab.asset ? iconOfKind(tab.kind) : 'play'} />
        {tab.asset?.split('/').at(-1) ?? 'Play'}
        {isUnsaved && <span class="dot" />}
      </button>
      {tab !== PLAY && <Button label={`Close ${tab.asset}`} icon="close" press={() => close(tab)} />}
    </div>
  );
}

function Tools() {
  const { tab, tool, isLocal, observer } = state;
  const mayEdit = isSceneFile(tab?.asset) || (tab === PLAY && observer?.active);
  return (
    <div class="tools">
      {tab === PLAY && (
        <div class="group">
          <Button
            label="Game"
            hint="its own camera, and your input"
            isOn={isGames()}
            press={() => playing.observe(false)}
          />
          <Button
            label="Observer"
            hint="look around while it runs"
            isOn={!isGames()}
            press={() => playing.observe(true)}
          />
        </div>
      )}
      {mayEdit && (
        <div class="group">
          {TOOLS.map(([name, label, key]) => (
            <Button
              key={name}
              label={label}
              hint={key}
              icon={name}
              isOn={tool === name}
              press={() => update({ tool: name })}
            />
          ))}
          <Button
            label={isLocal ? 'Local' : 'World'}
            hint="the handles' axes"
            press={() => update({ isLocal: !isLocal })}
          />
        </div>
      )}
      {mayEdit && (
        <Button
          label="UI"
          hint="shows the game's UI"
          isOn={!observer?.ui}
          press={() => act(() => askShown('observer.set', { ui: observer?.ui ? 'shown' : 'hidden' }).then(redraw))}
        />
      )}
      {!isGames() && <Button label="Focus" hint="F" icon="focus" press={focus} />}
    </div>
  );
}

function Status() {
  const { target, tab, busy, observer } = state;
  if (target?.state === 'ended' || target?.state === 'failed') {
    return (
      <div class="status">
        It has {target.state}.{' '}
        <Button label="Start again" press={() => act(() => askShown('dev.restart'), 'Starting again')} />
      </div>
    );
  }
  if (busy || !observer || target?.state === 'busy') return <div class="status waiting">{busy || 'Drawing'}</div>;
  const help = isGames()
    ? 'Click the picture to give the game your keys'
    : observer.height
      ? 'Drag to pan · Wheel to zoom · Ctrl snaps'
      : 'Drag to orbit · Shift-drag to pan · Right-drag and WASD to fly · Ctrl snaps';
  return (
    <div class="help">
      <span>{help}</span>
      {tab !== PLAY && (
        <span>
          {target?.problem ? `${target.problem}: still ` : ''}version {target?.version?.slice(0, 8)}
        </span>
      )}
    </div>
  );
}

export function Viewport() {
  const onKey = (event: KeyboardEvent): void => {
    if (!isGames() || (event.type === 'keydown' && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    event.stopPropagation();
    playing.key(event.code, event.type === 'keydown');
  };
  return (
    <main class="panel">
      <header>
        <div class="tabs" role="tablist">
          {state.tabs.map((tab) => (
            <TabButton key={tab.name} tab={tab} />
          ))}
        </div>
        <Tools />
      </header>
      <div class="stage">
        <div
          class={`screen ${state.observer ? '' : 'blank'}`}
          role="application"
          aria-label="Viewport"
          tabIndex={-1}
          ref={(element) => void (element && canvas.parentNode !== element && element.prepend(canvas))}
          onPointerDown={(event) => (isGames() ? playing.click(event) : press(event))}
          onPointerMove={(event) => isGames() && playing.point(event)}
          onWheel={(event) => (isGames() ? playing.point(event) : wheel(event))}
          onContextMenu={(event) => event.preventDefault()}
          onKeyDown={onKey}
          onKeyUp={onKey}
          onBlur={playing.release}
        >
          <Handles />
        </div>
        {state.tab?.kind === 'audio' && state.target ? <Sound key={state.tab.name} /> : <Status />}
      </div>
    </main>
  );
}
