/** Strokes on a grid of 16. */
const PATHS = {
  alert: 'M8 5v3.5M8 11v.01M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0',
  arrow: 'M3 8h10M9.5 4.5 13 8l-3.5 3.5',
  chevron: 'm4 6 4 4 4-4',
  close: 'm4 4 8 8M12 4l-8 8',
  code: 'M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9.25 3l-2.5 10',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  down: 'M8 3v10M4 9l4 4 4-4',
  download: 'M8 2v8.5M4.5 7 8 10.5 11.5 7M2.5 13.5h11',
  file: 'M9 1.75H3.25v12.5h9.5V5.5zM9 1.75V5.5h3.75M5.75 8.5h4.5M5.75 11h3',
  import: 'M2 8h8M7 5l3 3-3 3M6 2.5h7.5v11H6',
  link: 'M6.75 9.25a2.8 2.8 0 0 0 4 0l2.4-2.4a2.83 2.83 0 0 0-4-4l-.65.65M9.25 6.75a2.8 2.8 0 0 0-4 0l-2.4 2.4a2.83 2.83 0 0 0 4 4l.65-.65',
  lock: 'M3.5 7h9v6.75h-9zM5.5 7V4.75a2.5 2.5 0 0 1 5 0V7',
  minus: 'M3 8h10',
  play: 'M4.5 2.75v10.5L13 8z',
  plus: 'M8 3v10M3 8h10',
  reset: 'M2.75 2.75V6H6M2.9 6a5.4 5.4 0 1 1-.1 3.5',
  save: 'M4 2.25h8v11.5L8 10.75l-4 3z',
  stages: 'M2.5 2.5h11v4h-11zM2.5 9.5h11v4h-11zM8 6.5v3',
  stop: 'M4 4h8v8H4z',
  theme: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M8 2v12M8 5h5M8 8h6M8 11h5',
  trash: 'M2.5 4.25h11M6 4V2.25h4V4M4 4.5l.6 9.25h6.8L12 4.5',
  up: 'M8 13V3M4 7l4-4 4 4',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
