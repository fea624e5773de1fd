/** A sound's preview: what its World plays, as a wave and to hear. */
import { useEffect } from 'preact/hooks';
import { ask, output } from './link.js';
import { askShown, state } from './state.js';
import { useAnswer } from './widgets.js';

const BARS = 240;
const MOST_SECONDS = 60;

async function listenTo(asset: string): Promise<{ address: string; peaks: number[]; seconds: number }> {
  const { seconds } = await ask<{ seconds: number }>('asset.inspect', { asset });
  const { value: step } = await askShown<{ value: number }>('resources', { name: 'FixedTime.step' });
  const ticks = Math.ceil(Math.min(seconds, MOST_SECONDS) / step) + 1;
  await askShown('step', { ticks: Math.max(0, ticks - (state.target?.tick ?? 0)) });
  const wav = await output((await askShown<{ file: string }>('sound.mix', { out: '.oriel/sounds/editor.wav' })).file);
  const samples = (await new OfflineAudioContext(1, 1, 48_000).decodeAudioData(await wav.arrayBuffer())).getChannelData(
    0,
  );
  const peaks = Array.from({ length: BARS }, (_, bar) => {
    const part = samples.subarray((bar * samples.length) / BARS, ((bar + 1) * samples.length) / BARS);
    return part.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0.004);
  });
  return { address: URL.createObjectURL(new Blob([wav], { type: 'audio/wav' })), peaks, seconds };
}

export function Sound() {
  const heard = useAnswer(() => listenTo(state.tab?.asset ?? ''), [state.target?.target]);
  useEffect(() => () => heard && URL.revokeObjectURL(heard.address), [heard]);
  return (
    <div class="sound">
      <svg viewBox={`0 -1 ${BARS} 2`} preserveAspectRatio="none" role="img" aria-label="Wave">
        <path d={heard?.peaks.map((peak, bar) => `M${bar + 0.5},${-peak}V${peak}`).join('')} />
      </svg>
      {/* biome-ignore lint/a11y/useMediaCaption: a game's sound has no captions */}
      {heard && <audio src={heard.address} controls />}
    </div>
  );
}
