/** A person's corrections to what is to be redacted, and the PDF that follows from them. */
import { batch, computed, effect, signal } from '@preact/signals'
import {
  type Box,
  failureOf,
  type PdfDocument,
  pipelineFromDescriptors,
  type StageDescriptor,
} from 'octavo'
import { type Column, option, outputOf } from '../model/columns.ts'
import { stemOf } from '../model/downloads.ts'
import { type Mark, scaleBetween } from '../model/marks.ts'
import { redactionIndex, redactionInputs, redactionJob } from '../model/redaction.ts'
import { messageOf, saveFile } from './browser.ts'
import { layers, pageIndex, pages, password, pointed, run, runCount } from './run.ts'

export type Outcome =
  | { status: 'working' }
  | { status: 'failed'; message: string }
  | { status: 'done'; removed: number; unreadPages: number[] }

interface Report {
  redactions?: unknown[]
  unreadPages?: number[]
}

const ranStages = computed(() => run.value?.stages ?? [])
/** Undefined unless the latest run paused for a review. */
export const review = computed(() =>
  redactionIndex(ranStages.value) < 0 ? undefined : redactionInputs(ranStages.value),
)
/** The hits that were unticked. */
export const spared = signal<ReadonlySet<Mark>>(new Set())
const drawn = signal<ReadonlyMap<number, Mark[]>>(new Map())
export const outcome = signal<Outcome | undefined>(undefined)

export const foundHere = computed(() =>
  layers.value
    .filter(({ column }) => review.value?.hits.some(({ name }) => name === column.name))
    .flatMap(({ marks }) => marks),
)
export const drawnHere = computed(() => drawn.value.get(pageIndex.value) ?? [])

let job: AbortController | undefined

function correct(change: () => void): void {
  job?.abort()
  batch(() => {
    outcome.value = undefined
    change()
  })
}

// Corrections belong to one run's pages.
effect(() => {
  runCount.value
  correct(() => {
    spared.value = new Set()
    drawn.value = new Map()
  })
})

function setDrawn(marks: Mark[]): void {
  correct(() => {
    drawn.value = new Map(drawn.value).set(pageIndex.value, marks)
  })
}

/** `boxes` are in the pixels of the stage's picture. `word` is what they stand for, if anything. */
export function draw(boxes: Box[], word?: Mark): void {
  const column = review.value?.picture as Column
  const mark = { column, boxes, score: 1, group: 'ADDED', span: word?.span }
  setDrawn([...drawnHere.value, { ...mark, text: word?.text ?? 'Drawn box' }])
}

/** Unticks a hit or ticks it again, erases a drawn box, or adds a word. */
export function toggle(mark: Mark): void {
  const added = drawnHere.value.find((it) => it === mark || it.boxes === mark.boxes)
  if (added) {
    setDrawn(drawnHere.value.filter((it) => it !== added))
    if (added === mark) pointed.value = undefined
  } else if (foundHere.value.includes(mark)) {
    const next = new Set(spared.value)
    if (!next.delete(mark)) next.add(mark)
    correct(() => {
      spared.value = next
    })
  } else if (review.value?.picture && scaleBetween(mark.column, review.value.picture) === 1) {
    draw(mark.boxes, mark)
  }
}

export async function downloadRedacted(): Promise<void> {
  if (run.value?.status !== 'done') return
  const { stages, file } = run.value
  job?.abort()
  job = new AbortController()
  const { signal } = job
  outcome.value = { status: 'working' }
  try {
    const failed = pages.value.findIndex(({ failure }) => failure)
    if (failed >= 0) throw new Error(`Page ${failed + 1} failed. ${pages.value[failed]?.failure}`)
    const reviewed = pages.value.map((page, i) => ({ ...page, drawn: drawn.value.get(i) ?? [] }))
    const half = redactionJob(stages, file, reviewed, spared.value)
    const options = { signal, images: 'none', password: password.value } as const
    const rows = await pipelineFromDescriptors(half.stages).transform(half.rows, options)
    const failure = rows.map(failureOf).find(Boolean)
    if (failure) throw new Error(failure)
    const redact = half.stages[1] as StageDescriptor
    const pdf = rows[0]?.[outputOf(redact)] as PdfDocument
    const { redactions = [], unreadPages = [] } = (rows[0]?.[String(option(redact, 'reportCol'))] ??
      {}) as Report
    saveFile(`${stemOf(file.name)}.redacted.pdf`, new Blob([pdf.data], { type: 'application/pdf' }))
    outcome.value = { status: 'done', removed: redactions.length, unreadPages }
  } catch (error) {
    if (!signal.aborted) outcome.value = { status: 'failed', message: messageOf(error) }
  }
}
