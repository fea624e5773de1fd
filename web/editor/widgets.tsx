/** What several panels are made of. */
import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { coalesced } from './link.js';
import type { Failure } from './replies.js';

/** Strokes in a box of 16 by 16. */
const ICONS = {
  play: 'M4.5 2.5v11l9-5.5z',
  pause: 'M5 3v10M11 3v10',
  step: 'M3.5 3v10l7-5zM13 3v10',
  stop: 'M3.5 3.5h9v9h-9z',
  undo: 'M5.5 3l-3 3 3 3M2.5 6h7a3.5 3.5 0 010 7H6',
  redo: 'M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 000 7H10',
  move: 'M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2',
  rotate: 'M13.5 8a5.5 5.5 0 11-1.8-4.1M12.3 1.2v3.2H9.1',
  scale: 'M2.5 9.5h4v4h-4zM6.5 9.5l7-7M9.5 2.5h4v4',
  focus: 'M2 5.5V2h3.5M10.5 2H14v3.5M14 10.5V14h-3.5M5.5 14H2v-3.5M8 6.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3',
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3',
  trash: 'M2.5 4h11M6 4V2h4v2M4 4l.7 10h6.6L12 4',
  chevron: 'M6 4l4 4-4 4',
  entity: 'M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5',
  mesh: 'M8 1.5l5.5 3.2v6.6L8 14.5l-5.5-3.2V4.7zM2.5 4.7L8 8l5.5-3.3M8 8v6.5',
  scene: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  camera: 'M1.5 4.5h9v7h-9zM10.5 7l4-2.5v7l-4-2.5',
  light:
    'M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5M8 1v2M8 13v2M1 8h2M13 8h2M3 3l1.4 1.4M11.6 11.6L13 13M3 13l1.4-1.4M11.6 4.4L13 3',
  audio: 'M2 6h3l3.5-3v10L5 10H2zM11 5.5a3.5 3.5 0 010 5M12.8 3.5a6.3 6.3 0 010 9',
  material: 'M8 2a6 6 0 100 12A6 6 0 008 2M5 7a3 3 0 012-2',
  texture: 'M2 3h12v10H2zM2 11l4-4 3 3 2-1.5 3 2.5',
  clip: 'M1.5 11c3 0 2.5-7 5-7s2 8 4.5 8 1.5-4 3.5-4',
  effect: 'M7 2l1.2 3.8L12 7 8.2 8.2 7 12 5.8 8.2 2 7l3.8-1.2zM12.5 11v3M11 12.5h3',
  video: 'M2 3h12v10H2zM6.5 6v4l3.5-2z',
  file: 'M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3',
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

const ICON_OF_KIND: Record<string, IconName> = {
  'animation-clip': 'clip',
  'animation-graph': 'clip',
  'render-feature': 'effect',
  atlas: 'texture',
  equirect: 'texture',
};

export function iconOfKind(kind: string | null | undefined): IconName {
  const icon = ICON_OF_KIND[kind ?? ''] ?? kind;
  return icon && icon in ICONS ? (icon as IconName) : 'file';
}

interface ButtonProps {
  /** Shown only if there is no icon. */
  label: string;
  icon?: IconName;
  hint?: string | null | undefined;
  isOn?: boolean;
  isOff?: boolean;
  isMain?: boolean;
  press(): unknown;
}

export function Button({ label, icon, hint, isOn, isOff, isMain, press }: ButtonProps) {
  return (
    <button
      type="button"
      class={`${icon ? 'plain' : ''} ${isMain ? 'main' : ''}`}
      aria-label={label}
      aria-pressed={isOn}
      title={hint ? `${label}: ${hint}` : label}
      disabled={isOff}
      onClick={() => press()}
    >
      {icon ? <Icon name={icon} /> : label}
    </button>
  );
}

interface TextProps {
  label: string;
  value: string;
  list?: string;
  placeholder?: string;
  onFocus?(): void;
  commit(text: string): unknown;
}

/** Text that is committed by Enter or by leaving it. While it is being typed in, new values wait. */
export function Text({ label, value, commit, ...more }: TextProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      {...more}
      aria-label={label}
      spellcheck={false}
      value={typed ?? value}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Escape') currentTarget.value = value;
        if (key === 'Enter' || key === 'Escape') currentTarget.blur();
      }}
      onBlur={async ({ currentTarget: { value: text } }) => {
        if (typed !== undefined && text !== value) await commit(text);
        setTyped(undefined);
      }}
    />
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

export function Problem({ failure: { code, expected, hint, detail } }: { failure: Failure }) {
  const place = [detail.file, detail.line].filter(Boolean).join(':');
  return (
    <div class="problem">
      <b>{code}</b> {expected && `Expected ${expected}.`} <span class="dim">{place}</span>
      <div class="dim">{detail.nearest ? `Did you mean ${detail.nearest}?` : hint}</div>
    </div>
  );
}

/** The last answer to a question, which is asked again when any of `when` changes. A failure is no answer. */
export function useAnswer<Answer>(question: () => Promise<Answer> | undefined, when: unknown[]): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const latest = useRef(question);
  latest.current = question;
  const ask = useMemo(() => coalesced(async () => setAnswer(await latest.current()?.catch(() => undefined))), []);
  useEffect(() => void ask(), when);
  return answer;
}
