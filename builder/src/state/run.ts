/** The chosen file, and the latest run on it. */
import { batch, computed, signal } from '@preact/signals'
import {
  checkPipeline,
  failureOf,
  type Image,
  type ModelProgress,
  type PipelineEvent,
  pipelineFromDescriptors,
  type Row,
  type StageDescriptor,
} from 'octavo'
import sampleUrl from '../../../examples/letter.pdf?url'
import { type Column, columnsAfter } from '../model/columns.ts'
import { BACKDROP, forDisplay } from '../model/display.ts'
import { downloadsOf } from '../model/downloads.ts'
import { type Layer, layersOf, type Mark } from '../model/marks.ts'
import { redactionIndex } from '../model/redaction.ts'
import { messageOf, notice } from './browser.ts'
import { awaitingConsent, draft } from './draft.ts'

export interface Page {
  /** Its Images have no data. */
  row: Row
  /** Their addresses, by column. A browser may keep these on disk, so long files cost little. */
  pictures: Map<string, string>
  layers: Layer[]
  /** The first in any of the pipeline's columns; "" if there is none. */
  failure: string
}

export interface StageReport {
  /** Pages that are in the stage now. */
  active: number
  ms: number
  failures: number
  firstFailure?: string
}

export interface Run {
  file: File
  stages: StageDescriptor[]
  columns: Column[]
  /** The columns that the pipeline itself leaves in its rows; none while they await review. */
  kept: string[]
  status: 'running' | 'done' | 'stopped' | 'failed'
  /** Why it broke off. */
  failure?: string
  pagesFound: number
  pagesDone: number
  download?: ModelProgress | undefined
  /** By the key of the stage's card. */
  reports: Map<number, StageReport>
  ms: number
}

export const file = signal<File | undefined>(undefined)
export const password = signal('')
export const run = signal<Run | undefined>(undefined)
/** Goes up whenever the results are thrown away. */
export const runCount = signal(0)
export const pages = signal<Page[]>([])
export const pageIndex = signal(0)
/** What the pointer or the keyboard is on. The other side brings its counterpart into view. */
export const pointed = signal<{ mark: Mark; on: 'page' | 'panel' } | undefined>(undefined)
/** The part that a narrow screen shows. */
export const pane = signal<'pipeline' | 'results' | 'code'>('results')

export const running = computed(() => run.value?.status === 'running')
export const outdated = computed(() => !!run.value && run.value.stages !== draft.value.stages)
export const columns = computed(() => run.value?.columns ?? [])
export const page = computed(() => pages.value[pageIndex.value])
export const layers = computed(() => page.value?.layers ?? [])

export const failedPages = computed(() => pages.value.filter(({ failure }) => failure).length)
export const breakdown = computed(() => run.value?.failure)
export const downloads = computed(() => {
  const rows = pages.value.map(({ row }) => row)
  return run.value ? downloadsOf(run.value.file.name, rows, columns.value, run.value.kept) : []
})

let current: AbortController | undefined

export function showPage(index: number): void {
  batch(() => {
    pageIndex.value = Math.max(0, Math.min(index, pages.value.length - 1))
    pointed.value = undefined
  })
}

function pageOf(row: Row, columns: Column[]): Page {
  const pictures = new Map<string, string>()
  for (const { name, kind } of columns) {
    const image = row[name] as Image | undefined
    if (kind !== 'Image' || !image?.data?.length) continue
    pictures.set(name, URL.createObjectURL(new Blob([image.data], { type: 'image/jpeg' })))
    image.data = new Uint8Array()
  }
  return {
    row,
    pictures,
    layers: layersOf(row, columns),
    failure: failureOf({ ...row, [BACKDROP]: null }),
  }
}

function clear(): void {
  stop()
  for (const url of pages.value.flatMap(({ pictures }) => [...pictures.values()])) {
    URL.revokeObjectURL(url)
  }
  batch(() => {
    run.value = undefined
    runCount.value++
    pages.value = []
    showPage(0)
  })
}

function reportAfter(report: StageReport, event: PipelineEvent): StageReport {
  if (event.type === 'stage:start') return { ...report, active: report.active + 1 }
  if (event.type === 'stage:end')
    return { ...report, active: report.active - 1, ms: report.ms + event.ms }
  if (event.type !== 'stage:row-error') return report
  return {
    ...report,
    failures: report.failures + 1,
    firstFailure: report.firstFailure ?? event.message,
  }
}

/** Why the draft cannot run, if it cannot. */
function obstacle(problems: number): string | undefined {
  if (draft.value.stages.length === 0) return 'Add a stage first.'
  if (awaitingConsent.value.length > 0)
    return 'The pipeline names another site. Allow it, or remove it.'
  return problems > 0 ? 'Fix the marked stages first.' : undefined
}

async function read(): Promise<void> {
  const [input, checked] = [file.value, draft.value]
  if (!input) return
  const { stages, keys } = checked
  const { problems, ids, columns: kept } = await checkPipeline(stages)
  if (draft.value !== checked || file.value !== input) return read()
  const refusal = obstacle(problems.length)
  if (refusal) {
    notice.value = { text: refusal, failed: true }
    pane.value = 'pipeline'
    return
  }

  clear()
  current = new AbortController()
  const { signal } = current
  const end = redactionIndex(stages)
  const shown = forDisplay(end < 0 ? stages : stages.slice(0, end), ids)
  const columns = columnsAfter(shown)
  const began = performance.now()
  let state: Run = {
    ...{ file: input, stages, columns, kept: end < 0 ? Object.keys(kept) : [], status: 'running' },
    ...{ pagesFound: 0, pagesDone: 0, reports: new Map(), ms: 0 },
  }
  const update = (changes: Partial<Run>): void => {
    if (signal.aborted) return
    state = { ...state, ...changes, ms: performance.now() - began }
    run.value = state
  }
  /** Later stages pass a failure on, word for word. It is shown on the first. */
  const authors = new Map<string, string>()
  const onEvent = (event: PipelineEvent): void => {
    if (event.type === 'model:progress') {
      update({ download: event.phase === 'downloading' ? event : undefined })
    }
    const key = 'stage' in event ? keys[ids.indexOf(event.stage)] : undefined
    if (key === undefined) return
    if (event.type === 'stage:row-error') {
      if (!authors.has(event.message)) authors.set(event.message, event.stage)
      if (authors.get(event.message) !== event.stage) return
    }
    const report = state.reports.get(key) ?? { active: 0, ms: 0, failures: 0 }
    update({
      reports: new Map(state.reports).set(key, reportAfter(report, event)),
      download: undefined,
    })
  }

  update({})
  pane.value = 'results'
  try {
    const rows = pipelineFromDescriptors(shown).stream(input, {
      ...{ signal, onEvent, images: 'preview', password: password.value },
      onProgress: ({ pagesFound, pagesDone }) => update({ pagesFound, pagesDone }),
    })
    for await (const row of rows) pages.value = [...pages.value, pageOf(row, columns)]
    update({ status: 'done' })
  } catch (error) {
    update({ status: 'failed', failure: messageOf(error) })
  }
}

export function stop(): void {
  current?.abort()
  if (run.value?.status === 'running') run.value = { ...run.value, status: 'stopped' }
}

export function start(): void {
  read().catch((error) => {
    notice.value = { text: messageOf(error), failed: true }
  })
}

export function choose(chosen: File): void {
  clear()
  password.value = ''
  file.value = chosen
  start()
}

export async function chooseSample(): Promise<void> {
  try {
    const response = await fetch(sampleUrl)
    if (!response.ok) throw new Error(`The site answered with status ${response.status}.`)
    choose(new File([await response.blob()], 'letter.pdf'))
  } catch (error) {
    notice.value = { text: `Cannot get the sample. ${messageOf(error)}`, failed: true }
  }
}
