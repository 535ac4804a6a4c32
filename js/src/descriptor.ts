import type { ExecutionProvider } from './config.js'

type Scalar = string | number | boolean | null

interface Tests {
  exists?: boolean
  truthy?: boolean
  eq?: Scalar
  ne?: Scalar
  in?: Scalar[]
  gt?: number
  gte?: number
  lt?: number
  lte?: number
}

/** A test of a row: of a dotted `path` in it, or of one of the run's `vars`. */
export type Condition =
  | { all: Condition[] }
  | { any: Condition[] }
  | { not: Condition }
  | ({ path: string } & Tests)
  | ({ var: string } & Tests)

/** How a stage takes part in a run, as opposed to what it does. */
export interface StageSettings {
  /** By default the stage's name, or "Name#position" for a repeat. */
  id?: string
  enabled?: boolean
  /** Rows that fail it pass unchanged. */
  when?: Condition
  /** Start only when every page has arrived. */
  barrier?: boolean
  runtime?: { executionProviders?: ExecutionProvider[] }
}

/** A stage as a pipeline file holds it. */
export interface StageDescriptor extends StageSettings {
  type: string
  options?: Record<string, unknown>
}

/** Holds for rows whose Document in `col` was read, and has at least `minimumBoxes` words. */
export function usableTextLayer(col = 'document', minimumBoxes = 1): Condition {
  return {
    all: [
      { path: `${col}.exception`, eq: '' },
      { path: `${col}.bboxes.length`, gte: minimumBoxes },
    ],
  }
}
