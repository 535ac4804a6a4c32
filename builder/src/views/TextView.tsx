/** A Document's text, tied to the page: by pointer, and by arrow keys. */
import { useSignalEffect } from '@preact/signals'
import type { Document } from 'octavo'
import { useMemo, useRef } from 'preact/hooks'
import { type Mark, overlap, piecesOf } from '../model/marks.ts'
import { drawnHere, foundHere, review, spared, toggle } from '../state/review.ts'
import { layers, pointed } from '../state/run.ts'
import { Placeholder, stepped } from './controls.tsx'
import { pointing, toneOf } from './Sheet.tsx'

/** The word nearest across to `words[at]`, on the next line up or down. */
function acrossLines(words: Element[], at: number, step: 1 | -1): number {
  const place = (i: number): DOMRect | undefined => words[i]?.getClientRects()[0]
  const from = place(at) as DOMRect
  const onLineOf = (line: DOMRect, i: number): boolean =>
    Math.abs((place(i)?.top ?? Infinity) - line.top) < line.height / 2
  let next = at
  while (onLineOf(from, next)) next += step
  const line = place(next)
  if (!line) return at
  const distance = (i: number): number => Math.abs((place(i) as DOMRect).left - from.left)
  while (onLineOf(line, next + step) && distance(next + step) < distance(next)) next += step
  return next
}

function Announcer() {
  const { mark, on } = pointed.value ?? {}
  return (
    <p class="unseen" aria-live="polite">
      {on === 'panel' && [mark?.text, mark?.group].join(' ')}
    </p>
  )
}

export function TextView({ column, document: { text } }: { column: string; document: Document }) {
  const pieces = useMemo(() => piecesOf(column, text, layers.value), [column, text, layers.value])
  const view = useRef<HTMLDivElement>(null)
  /** One for each of the view's children. */
  const marked = pieces.flatMap(({ start, end, entity, word }) => {
    const mark = entity ?? word
    return mark ? [{ mark, span: { column, start, end } }] : []
  })
  const latest = useRef(marked)
  latest.current = marked

  // Set directly, since a page has thousands of words and the pointer moves fast.
  useSignalEffect(() => {
    const { mark, on } = pointed.value ?? {}
    const lit = [...(view.current?.children ?? [])].filter((_, i) =>
      overlap(latest.current[i]?.span, mark?.span),
    )
    for (const element of lit) element.setAttribute('data-lit', '')
    if (on === 'page') lit[0]?.scrollIntoView({ block: 'nearest' })
    return () => {
      for (const element of lit) element.removeAttribute('data-lit')
    }
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    const current = pointed.value?.mark
    if (review.value && current && (event.key === 'Enter' || event.key === ' ') && !event.ctrlKey) {
      event.preventDefault()
      toggle(current)
      return
    }
    const words = [...(view.current?.children ?? [])]
    const isCurrent = ({ mark }: { mark: Mark }): boolean => mark === current
    const forwards = event.key === 'ArrowRight' || event.key === 'ArrowDown'
    const at = forwards ? marked.findLastIndex(isCurrent) : marked.findIndex(isCurrent)
    const vertical = at >= 0 && (event.key === 'ArrowUp' || event.key === 'ArrowDown')
    const next = vertical
      ? acrossLines(words, at, forwards ? 1 : -1)
      : stepped(event.key, at, marked.length)
    const mark = marked[next ?? -1]?.mark
    if (!mark || event.shiftKey) return
    event.preventDefault()
    pointed.value = { mark, on: 'panel' }
    words[next as number]?.scrollIntoView({ block: 'nearest' })
  }

  if (!text.trim()) return <Placeholder>No text was found on this page.</Placeholder>
  const isDoomed = (mark: Mark): boolean =>
    foundHere.value.includes(mark)
      ? !spared.value.has(mark)
      : drawnHere.value.some(({ boxes }) => boxes === mark.boxes)
  return (
    <>
      <section
        ref={view}
        class={`text ${/ {3}/.test(text) ? 'is-laid-out' : ''}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys move through its words.
        tabIndex={0}
        aria-label="The page's text. Arrow keys move through its words."
        onKeyDown={onKeyDown}
      >
        {pieces.map(({ start, end, entity, word }) => {
          const [mark, letters] = [entity ?? word, text.slice(start, end)]
          if (!mark) return letters
          const Tag = entity ? 'mark' : 'span'
          return (
            <Tag
              class={isDoomed(mark) ? 'is-doomed' : undefined}
              style={toneOf(mark)}
              {...pointing(mark, 'panel')}
              onClick={() => review.value && toggle(mark)}
            >
              {letters}
            </Tag>
          )
        })}
      </section>
      <Announcer />
    </>
  )
}
