/** What the manual's pages take for granted. */
import type { App } from 'oriel/page';

declare global {
  const app: App;
  const [scoreLabel, buyButton]: [HTMLElement, HTMLElement];
  const [analyser, voiceChat]: [AudioNode, AudioNode];
}
