/**
 * One run of a pipeline. The core does all the work on a page; this only deals the pages out to
 * workers, and puts their rows in order.
 */
import { getConfig } from './config.js'
import { ConfigError, refuseUnknown } from './errors.js'
import type { EventBody, Progress, RunOptions, Unit } from './events.js'
import { Batch } from './inputs.js'
import { concurrencyOf, Plan } from './plan.js'
import { platform } from './platform/platform.js'
import { poolSize } from './pool.js'
import { Queue, Semaphore } from './queue.js'
import type { Row, Source, Timing } from './row.js'
import type { Stage } from './stage.js'
import { type Job, Supervisor } from './supervisor.js'
import type { TaskResult, TaskStage, Visit } from './worker/protocol.js'

const OPTIONS: (keyof RunOptions)[] = [
  'signal',
  'password',
  'images',
  'enabled',
  'vars',
  'pagesInFlight',
  'onProgress',
  'onEvent',
  'onRow',
  'onStage',
]

let runs = 0

export class Run {
  /** Milliseconds, by stage id. */
  readonly times: Record<string, number> = Object.create(null)
  readonly #id = `run-${++runs}`
  readonly #options: RunOptions
  readonly #stages: TaskStage[]
  readonly #extraColumns: string[]
  /** Ends the run; its reason is what the caller is thrown. */
  readonly #ending = platform.abortController()
  readonly #progress: Progress = { inputsOpened: 0, pagesFound: 0, pagesDone: 0 }
  readonly #supervisor: Supervisor
  /** Bounds the pages that are read ahead for a stage that needs their whole file. */
  readonly #lanes: Semaphore

  /** `userStages` holds, by position, those that are written in TypeScript. */
  constructor(stages: TaskStage[], userStages: (Stage | undefined)[], options: RunOptions) {
    refuseUnknown(options, OPTIONS, 'run option')
    const requests = stages.reduce((sum, stage) => sum + concurrencyOf(stage), 0)
    const { images = 'full', pagesInFlight = 2 * poolSize() + requests } = options
    if (!['full', 'preview', 'none'].includes(images)) {
      throw new ConfigError('The run option images must be "full", "preview" or "none".')
    }
    if (!(pagesInFlight >= 1)) throw new ConfigError('pagesInFlight must be at least 1.')
    this.#stages = stages
    this.#extraColumns = userStages.flatMap((stage) => stage?.extraCols ?? [])
    this.#options = options
    this.#lanes = new Semaphore(() => pagesInFlight)
    const config = getConfig()
    this.#supervisor = new Supervisor(
      config,
      options,
      stages,
      userStages,
      this.#ending.signal,
      (progress) => {
        this.#tell(() => config.onProgress?.(progress))
        this.#emit({ type: 'model:progress', ...progress })
      },
    )
  }

  async *rows(sources: readonly Source[]): AsyncGenerator<Row, void> {
    const { signal: given, onEvent, onRow } = this.#options
    const pagesInFlight = this.#lanes.limit()
    const { signal } = this.#ending
    const abort = (): void => this.#ending.abort(given?.reason)
    given?.throwIfAborted()
    given?.addEventListener('abort', abort)
    const start = performance.now()
    let status: 'done' | 'aborted' | 'failed' = 'aborted'
    try {
      const ids = await this.#supervisor.check(this.#stages)
      const plan = new Plan(this.#stages, ids, this.#options.enabled ?? {})
      for (const id of plan.enabledIds) this.times[id] = 0
      this.#emit({ type: 'run:start', order: 'page', pagesInFlight, stages: plan.ids })

      const window = new Semaphore(() => pagesInFlight)
      const results = new Queue<{ rows: Promise<Row[]> }>()
      const deal = async (): Promise<void> => {
        for await (const read of this.#units(plan, sources)) {
          await window.enter(signal)
          const rows = read()
          // The failure reaches the caller when this unit's turn comes.
          rows.catch(() => {})
          results.push({ rows })
        }
      }
      deal()
        .catch((error: unknown) => this.#ending.abort(error))
        .finally(() => results.close())

      for await (const { rows } of results) {
        for (const row of await rows) {
          signal.throwIfAborted()
          onRow?.(row)
          this.#emit({ type: 'row', row })
          yield row
        }
        window.leave()
      }
      signal.throwIfAborted()
      status = 'done'
    } catch (error) {
      if (!given?.aborted) status = 'failed'
      throw error
    } finally {
      given?.removeEventListener('abort', abort)
      this.#ending.abort()
      onEvent?.({ type: 'run:end', runId: this.#id, status, ms: performance.now() - start })
    }
  }

  /** For each page, or each batch whose pages must stay together, the function that reads it. */
  async *#units(plan: Plan, sources: readonly Source[]): AsyncGenerator<() => Promise<Row[]>> {
    for (let next = 0; next < sources.length; ) {
      const batch = new Batch(next)
      do await batch.add(sources[next++] as Source, this.#ending.signal)
      while (
        next < sources.length &&
        plan.together(sources[next - 1] as Source, sources[next] as Source)
      )
      // Wiring knows a column that is null in the input, and allows it any kind.
      for (const row of batch.rows) for (const column of this.#extraColumns) row[column] ??= null

      const faults = batch.failures.map((it) => ({ ...it, stage: plan.first, page: null }))
      const whole: Job = { batch, rows: batch.rows, pages: batch.rows.length, faults }
      const pages = (await this.#supervisor.listPages(plan, whole)).map(
        (page): Job => ({
          batch,
          rows: [{ ...batch.rows[0], [plan.pageCol]: page }],
          page,
          pages: 1,
          faults: [],
        }),
      )
      this.#advance({ inputsOpened: batch.rows.length, pagesFound: pages.length || whole.pages })
      if (pages.length === 0) yield async () => (await this.#read(plan, whole)).rows
      else if (plan.firstWhole >= 0) yield () => this.#readTogether(plan, whole, pages)
      else for (const job of pages) yield async () => (await this.#read(plan, job)).rows
    }
  }

  /** Takes the pages as far as they can go apart, then gives one worker the file and their results. */
  async #readTogether(plan: Plan, whole: Job, pages: Job[]): Promise<Row[]> {
    const ahead = await Promise.all(
      pages.map(async (job) => {
        await this.#lanes.enter(this.#ending.signal)
        job.record = true
        const { rows, recorded } = await this.#read(plan, job).finally(() => this.#lanes.leave())
        return { page: job.page, timing: rows[0]?.row_time, recorded }
      }),
    )
    const { rows } = await this.#read(plan, {
      ...whole,
      pages: pages.length,
      faults: pages.flatMap(({ faults }) => faults),
      recorded: ahead.flatMap(({ recorded }) => recorded),
    })
    const timings = new Map<unknown, Timing | undefined>(ahead.map((it) => [it.page, it.timing]))
    for (const row of rows) {
      const stages = { ...row.row_time?.stages, ...timings.get(row[plan.pageCol])?.stages }
      row.row_time = { stages, total: Object.values(stages).reduce((sum, ms) => sum + ms, 0) }
    }
    return rows
  }

  async #read(plan: Plan, job: Job): Promise<TaskResult> {
    const unit = unitOf(job.batch.first, job.page, plan.pathOf(job.rows[0]))
    const start = performance.now()
    this.#emit({ type: 'unit:start', unit })
    for (const stage of plan.disabledIds) {
      this.#emit({ type: 'stage:skip', stage, unit, reason: 'disabled' })
    }
    // What is replayed was reported when it was recorded.
    const replayed = job.recorded ? plan.ids.slice(0, plan.firstWhole) : []
    const result = await this.#supervisor.run(plan, job, (visit) => {
      if (!replayed.includes(visit.stage)) this.#report(job, visit)
    })
    if (!job.recorded) this.#advance({ pagesDone: job.pages })
    this.#emit({ type: 'unit:end', unit, ms: performance.now() - start })
    return result
  }

  #report(job: Job, { phase, stage, input, page, path, ms, rowsOut, failure }: Visit): void {
    const unit = unitOf(job.batch.first + input, page ?? undefined, path)
    if (phase === 'start') this.#emit({ type: 'stage:start', stage, unit })
    if (phase === 'skip') this.#emit({ type: 'stage:skip', stage, unit, reason: 'when' })
    if (phase !== 'end') return
    this.times[stage] = (this.times[stage] ?? 0) + ms
    if (failure) this.#emit({ type: 'stage:row-error', stage, unit, message: failure })
    this.#emit({ type: 'stage:end', stage, unit, rowsOut, failed: failure ? 1 : 0, ms })
    this.#tell(() => this.#options.onStage?.(stage, ms, rowsOut))
  }

  #advance({ inputsOpened = 0, pagesFound = 0, pagesDone = 0 }: Partial<Progress>): void {
    this.#progress.inputsOpened += inputsOpened
    this.#progress.pagesFound += pagesFound
    this.#progress.pagesDone += pagesDone
    this.#tell(() => this.#options.onProgress?.({ ...this.#progress }))
  }

  #emit(event: EventBody): void {
    this.#tell(() => this.#options.onEvent?.({ ...event, runId: this.#id }))
  }

  /** Calls a listener, unless the run is over. An exception from it ends the run. */
  #tell(listener: () => void): void {
    try {
      if (!this.#ending.signal.aborted) listener()
    } catch (error) {
      this.#ending.abort(error)
    }
  }
}

function unitOf(input: number, page: number | undefined, path: string): Unit {
  return page === undefined
    ? { key: `${input}`, input, path }
    : { key: `${input}.${page}`, input, page, path }
}
