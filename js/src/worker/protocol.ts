/** What passes between the caller's thread and a worker. */
import type { Assets } from '../assets.js'
import type { ExecutionProvider } from '../config.js'
import type { StageDescriptor } from '../descriptor.js'
import type { ImageData, RunOptions } from '../events.js'
import type { ModelRequest } from '../models/store.js'
import type { Content } from '../platform/platform.js'
import type { Row } from '../row.js'
import type { ColumnKinds, Wiring } from '../spec.js'

/**
 * `user` marks a stage that is written in TypeScript, and runs on the caller's thread. `constructed`
 * marks one whose options the user's own code gave, so that its address may have the environment's key.
 */
export type TaskStage = StageDescriptor & { user?: true; constructed?: true }

/** Stands in a row for an input's bytes, which a worker copies once for all its pages. */
export interface FileRef {
  $file: number
}

export function isFileRef(value: unknown): value is FileRef {
  return typeof value === 'object' && value !== null && '$file' in value
}

/** Makes a stage fail, in place of running, on one page of a file or on all. */
export interface Fault {
  stage: number
  path: string
  page: number | null
  message: string
}

export interface Task {
  stages: TaskStage[]
  ids: string[]
  rows: Row[]
  files: Map<number, Blob>
  faults: Fault[]
  /** Whether to record what the stages give, for a later task to replay. */
  record: boolean
  recorded: unknown[]
  password: string
  vars: NonNullable<RunOptions['vars']>
  images: ImageData
  providers: ExecutionProvider[]
}

export interface TaskResult {
  rows: Row[]
  recorded: unknown[]
}

/** The core's StageEvent. `input` counts the task's rows. */
export interface Visit {
  phase: 'start' | 'end' | 'skip'
  stage: string
  input: number
  path: string
  page: number | null
  ms: number
  rowsOut: number
  failure: string
}

/** A row that a user's stage made: its output, and the other columns that it changed. */
export interface UserOutput {
  value: unknown
  extras: Row
}

export interface WorkerMethods {
  setAssets(assets: Assets): void
  /** With null for `columns`, only options and settings are checked. */
  check(stages: TaskStage[], columns: ColumnKinds | null): Promise<Wiring>
  /** The pages that stage `first` would read. None if it would fail, or pass the row by. */
  listPages(task: Task, first: number): Promise<number[]>
  run(task: Task): Promise<TaskResult>
  findModelFile(request: ModelRequest, ticket: number): Promise<Content | null>
}

/** What a worker may ask of the caller's thread during a task. */
export interface TaskMethods {
  visit(visit: Visit): void
  modelFile(model: string, file: string, required: boolean): Promise<Content | null>
  tessdata(language: string, folder: string): Promise<Content>
  applyStage(index: number, row: Row): Promise<UserOutput[]>
  environment(name: string): string
  /** Starts a wait for a server. With a `stage`, it first waits its turn among that one's requests. */
  stepAside(stage?: number): Promise<void>
  stepBack(): void
}

/** What a worker may ask while it finds a model's file. */
export interface DownloadMethods {
  token(ticket: number): Promise<string | undefined>
  progress(ticket: number, loaded: number, total: number): void
}
