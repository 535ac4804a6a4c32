import { computed, useComputed } from '@preact/signals'
import { useEffect, useRef } from 'preact/hooks'
import { type Page, pageIndex, pages, run, running, showPage } from '../state/run.ts'
import { roving } from './controls.tsx'

const MAX_AWAITED = 6

/** As a PDF viewer counts. */
export function numberOf({ row }: Page, index: number): number {
  return (typeof row.page === 'number' ? row.page : index) + 1
}

const awaited = computed(() => {
  const missing = running.value ? (run.value?.pagesFound ?? 0) - pages.value.length : 0
  return Math.max(0, Math.min(missing, MAX_AWAITED))
})

/** It reads a signal, so it is not rendered again for each page that arrives after it. */
function Thumbnail({ page, index }: { page: Page; index: number }) {
  const current = useComputed(() => pageIndex.value === index).value
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (current) button.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [current])
  const [picture] = page.pictures.values()
  const failed = !!page.failure
  return (
    <button
      ref={button}
      type="button"
      class={failed ? 'is-failed' : undefined}
      aria-label={`Page ${numberOf(page, index)}${failed ? ', failed' : ''}`}
      aria-current={current}
      tabIndex={current ? 0 : -1}
      onClick={() => showPage(index)}
    >
      {picture && <img src={picture} alt="" loading="lazy" decoding="async" />}
      <span>{numberOf(page, index)}</span>
    </button>
  )
}

/** The pages that have been read, and places for the next few. */
export function Strip() {
  if (pages.value.length + awaited.value < 2) return null
  return (
    <nav class="strip" aria-label="Pages" onKeyDown={(event) => roving('button')(event)?.click()}>
      {pages.value.map((page, index) => (
        <Thumbnail page={page} index={index} />
      ))}
      {Array.from({ length: awaited.value }, () => (
        <div class="is-awaited" />
      ))}
    </nav>
  )
}
