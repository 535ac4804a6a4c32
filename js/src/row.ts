import { NO_EMBEDDED_IMAGES } from './generated/schemas.js'

/** Milliseconds, by stage id. */
export interface Timing {
  stages: Record<string, number>
  total: number
}

/** A plain object of columns. */
export interface Row {
  path?: string
  /** From 0. */
  page?: number
  row_time?: Timing
  /** The whole run's, on the rows that `transform` returns. */
  execution_time?: Timing
  [column: string]: unknown
}

/** A file (a string is a URL, or in Node a path), a row, or a list of either. */
export type Input = Source | readonly Source[]
export type Source = Blob | ArrayBuffer | Uint8Array | URL | string | Row

/** A column's `exception`; "" if it has none. */
export function exceptionOf(value: unknown): string {
  const exception = (value as { exception?: unknown } | null | undefined)?.exception
  return typeof exception === 'string' ? exception : ''
}

export function isSkipped(value: unknown): boolean {
  return value === NO_EMBEDDED_IMAGES || exceptionOf(value) === NO_EMBEDDED_IMAGES
}

/** The `exception` of the row's first column that failed; "" if none did. */
export function failureOf(row: Row): string {
  return exceptionOf(Object.values(row).find((value) => exceptionOf(value) && !isSkipped(value)))
}
