import type { ModelProgress } from './config.js'
import type { Row } from './row.js'

/** What one worker takes at a time: a page, or a whole input if its pages must stay together. */
export interface Unit {
  /** "0.3" is the first input's fourth page. */
  key: string
  input: number
  page?: number
  path: string
}

export interface Progress {
  /** Inputs whose pages have been counted. Until all have been, `pagesFound` may grow. */
  inputsOpened: number
  pagesFound: number
  pagesDone: number
}

/** `stage` is the stage's id; `unit` the page that it is reading. */
export type EventBody =
  | { type: 'run:start'; order: 'page'; pagesInFlight: number; stages: string[] }
  | { type: 'unit:start'; unit: Unit }
  | { type: 'unit:end'; unit: Unit; ms: number }
  | ({ type: 'model:progress' } & ModelProgress)
  | { type: 'stage:start'; stage: string; unit: Unit }
  | { type: 'stage:end'; stage: string; unit: Unit; rowsOut: number; failed: number; ms: number }
  | { type: 'stage:skip'; stage: string; unit: Unit; reason: 'disabled' | 'when' }
  | { type: 'stage:row-error'; stage: string; unit: Unit; message: string }
  | { type: 'row'; row: Row }
  | { type: 'run:end'; status: 'done' | 'aborted' | 'failed'; ms: number }

export type PipelineEvent = EventBody & { runId: string }

/**
 * What an Image's `data` holds when its row leaves the pipeline. `full` is a file of the Image's
 * size. `preview` is a JPEG of at most 2000 pixels a side, which is quicker to make and which any
 * browser shows; `width`, `height` and boxes stay in the Image's frame. `none` leaves it empty.
 */
export type ImageData = 'full' | 'preview' | 'none'

export interface RunOptions {
  signal?: AbortSignal
  /** For locked PDFs. */
  password?: string
  images?: ImageData
  /** Turns stages on or off for this run, by id or name. */
  enabled?: Record<string, boolean>
  /** What `var` conditions test. */
  vars?: Record<string, string | number | boolean | null>
  /** The most pages that are being read, or wait to be taken. By default two for each worker. */
  pagesInFlight?: number
  onProgress?: (progress: Progress) => void
  onEvent?: (event: PipelineEvent) => void
  onRow?: (row: Row) => void
  onStage?: (stage: string, ms: number, rows: number) => void
}
