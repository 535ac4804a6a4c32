import type { StageSettings } from './descriptor.js'
import { ConfigError } from './errors.js'
import type { PipelineEvent, RunOptions } from './events.js'
import { helperWorker, releaseWorkers } from './pool.js'
import { Queue } from './queue.js'
import type { Input, Row, Source } from './row.js'
import { Run } from './run.js'
import type { ColumnKinds, Wiring } from './spec.js'
import { BuiltInStage, Stage } from './stage.js'
import type { TaskStage } from './worker/protocol.js'

export interface PipelineEntry extends StageSettings {
  stage: BuiltInStage | Stage
}

/** The columns of an input that is a file. */
const FILE_COLUMNS: ColumnKinds = { path: 'string', content: 'bytes' }

/** Stages in order. It may run many times, also at once. */
export class Pipeline {
  readonly entries: readonly PipelineEntry[]

  constructor(stages: readonly (BuiltInStage | Stage | PipelineEntry)[]) {
    this.entries = stages.map((given, index) => {
      const entry = isStage(given) ? { stage: given } : given
      if (isStage(entry?.stage)) return entry
      throw new ConfigError(
        `Item ${index} is no stage. For descriptors, use pipelineFromDescriptors.`,
      )
    })
  }

  get stages(): (BuiltInStage | Stage)[] {
    return this.entries.map(({ stage }) => stage)
  }

  /** Rows in input order, each as soon as its page is read. Leaving the loop ends the run. */
  async *stream(input: Input, options: RunOptions = {}): AsyncGenerator<Row, void> {
    yield* this.#start(options).rows(sourcesOf(input))
  }

  /** All the rows. A page that fails gives a row whose columns hold an `exception`. */
  async transform(input: Input, options: RunOptions = {}): Promise<Row[]> {
    const start = performance.now()
    const run = this.#start(options)
    const rows: Row[] = []
    for await (const row of run.rows(sourcesOf(input))) rows.push(row)
    const times = { stages: { ...run.times }, total: performance.now() - start }
    for (const row of rows) row.execution_time = times
    return rows
  }

  /** ScaleDP-TS's name for `transform` in page order, which here is the only order. */
  run(input: Input, options: RunOptions = {}): Promise<Row[]> {
    return this.transform(input, options)
  }

  /** Starts a run, and gives its events. If it fails, both the loop and `result` throw. */
  events(
    input: Input,
    options: RunOptions = {},
  ): AsyncIterable<PipelineEvent> & { result: Promise<Row[]> } {
    const events = new Queue<PipelineEvent>()
    const result = this.transform(input, {
      ...options,
      onEvent(event) {
        events.push(event)
        options.onEvent?.(event)
      },
    })
    const close = (): void => events.close()
    result.then(close, close)
    return {
      result,
      async *[Symbol.asyncIterator]() {
        yield* events
        await result
      },
    }
  }

  /** Finds what would stop a run on rows of the given columns, stage by stage. Reads nothing. */
  async check(columns: ColumnKinds = FILE_COLUMNS): Promise<Wiring> {
    const extras = this.#userStages().flatMap((stage) => stage?.extraCols ?? [])
    const input = { ...Object.fromEntries(extras.map((name) => [name, null])), ...columns }
    const worker = helperWorker()
    return worker.during(() => worker.remote.check(this.#taskStages(), input))
  }

  /** Frees the models that no run is using. They load again when next needed. */
  async dispose(): Promise<void> {
    releaseWorkers()
    for (const stage of this.#userStages()) if (stage) await Stage.release(stage)
  }

  #start(options: RunOptions): Run {
    return new Run(this.#taskStages(), this.#userStages(), options)
  }

  #userStages(): (Stage | undefined)[] {
    return this.stages.map((stage) => (stage instanceof Stage ? stage : undefined))
  }

  #taskStages(): TaskStage[] {
    return this.entries.map(({ stage, ...settings }) => {
      const type = stage.name
      if (stage instanceof BuiltInStage) return { ...settings, ...BuiltInStage.task(stage) }
      // The rest of a user's parameters are no business of the core's, and may not be plain data.
      const { inputCol, inputCols, outputCol, pathCol, pageCol, keepInputData, propagateError } =
        stage.params
      const options = {
        inputCol,
        inputCols,
        outputCol,
        pathCol,
        pageCol,
        keepInputData,
        propagateError,
      }
      return { ...settings, type, options, user: true }
    })
  }
}

function isStage(value: unknown): value is BuiltInStage | Stage {
  return value instanceof BuiltInStage || value instanceof Stage
}

function sourcesOf(input: Input): readonly Source[] {
  const isList =
    Array.isArray(input) || (typeof FileList !== 'undefined' && input instanceof FileList)
  return isList ? Array.from(input as readonly Source[]) : [input as Source]
}
