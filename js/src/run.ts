/**
 * One run of a pipeline. The core does all the work on a page; this only deals the pages out to
 * workers, puts their rows in order, and survives the loss of a worker.
 */
import { type Config, getConfig } from './config.js'
import { ConfigError, refuseUnknown } from './errors.js'
import type { EventBody, Progress, RunOptions, Unit } from './events.js'
import { Batch } from './inputs.js'
import { ModelFiles } from './models/files.js'
import { Plan } from './plan.js'
import { poolSize, type Worker, WorkerLost, withWorker } from './pool.js'
import { Queue, Semaphore } from './queue.js'
import type { Row, Source } from './row.js'
import { Stage } from './stage.js'
import type { Fault, Task, TaskMethods, TaskStage, UserOutput, Visit } from './worker/protocol.js'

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

/** What one worker is given: one page of a batch, or all of it. */
interface Job {
  batch: Batch
  rows: Row[]
  page?: number
  /** How many pages it counts for. */
  pages: number
  faults: Fault[]
}

let runs = 0

export class Run {
  /** Milliseconds, by stage id. */
  readonly times: Record<string, number> = Object.create(null)
  readonly #id = `run-${++runs}`
  readonly #config: Config = getConfig()
  readonly #options: RunOptions
  readonly #stages: TaskStage[]
  /** By position, the stages that are written in TypeScript. */
  readonly #userStages: (Stage | undefined)[]
  /** Ends the run; its reason is what the caller is thrown. */
  readonly #ending = new AbortController()
  readonly #progress: Progress = { inputsOpened: 0, pagesFound: 0, pagesDone: 0 }
  readonly #models: ModelFiles
  /** Each restarts the time limit of a worker that is waiting for a download. */
  readonly #downloading = new Set<() => void>()
  /** The last call to each user's stage, which the next one waits for. */
  readonly #turns: Promise<unknown>[] = []

  constructor(stages: TaskStage[], userStages: (Stage | undefined)[], options: RunOptions) {
    refuseUnknown(options, OPTIONS, 'run option')
    const { images = 'full', pagesInFlight = 1 } = options
    if (!['full', 'preview', 'none'].includes(images)) {
      throw new ConfigError('The run option images must be "full", "preview" or "none".')
    }
    if (!(pagesInFlight >= 1)) throw new ConfigError('pagesInFlight must be at least 1.')
    this.#stages = stages
    this.#userStages = userStages
    this.#options = options
    this.#models = new ModelFiles(this.#config, (progress) => {
      for (const restart of this.#downloading) restart()
      this.#tell(() => this.#config.onProgress?.(progress))
      this.#emit({ type: 'model:progress', ...progress })
    })
  }

  async *rows(sources: readonly Source[]): AsyncGenerator<Row, void> {
    const { signal: given, pagesInFlight = 2 * poolSize(), onEvent, onRow } = this.#options
    const { signal } = this.#ending
    const abort = (): void => this.#ending.abort(given?.reason)
    given?.throwIfAborted()
    given?.addEventListener('abort', abort)
    const start = performance.now()
    let status: 'done' | 'aborted' | 'failed' = 'aborted'
    try {
      const plan = await this.#plan()
      for (const id of plan.enabledIds) this.times[id] = 0
      this.#emit({ type: 'run:start', order: 'page', pagesInFlight, stages: plan.ids })

      const window = new Semaphore(() => pagesInFlight)
      const results = new Queue<{ rows: Promise<Row[]> }>()
      const deal = async (): Promise<void> => {
        for await (const job of this.#jobs(plan, sources)) {
          await window.enter(signal)
          const rows = this.#read(plan, job)
          // The failure reaches the caller when this job's turn comes.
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

  async #plan(): Promise<Plan> {
    const { problems, ids } = await withWorker(this.#config, this.#ending.signal, (worker) =>
      worker.remote.check(this.#stages, null),
    )
    if (problems[0]) throw new ConfigError(problems[0].message)
    return new Plan(this.#stages, ids, this.#options.enabled ?? {})
  }

  async *#jobs(plan: Plan, sources: readonly Source[]): AsyncGenerator<Job, void> {
    const extras = this.#userStages.flatMap((stage) => stage?.extraCols ?? [])
    for (let next = 0; next < sources.length; ) {
      const batch = new Batch(next)
      do await batch.add(sources[next++] as Source, this.#ending.signal)
      while (
        next < sources.length &&
        plan.together(sources[next - 1] as Source, sources[next] as Source)
      )
      // Wiring knows a column that is null in the input, and allows it any kind.
      for (const row of batch.rows) for (const column of extras) row[column] ??= null

      const faults = batch.failures.map((it) => ({ ...it, stage: plan.first, page: null }))
      const whole: Job = { batch, rows: batch.rows, pages: batch.rows.length, faults }
      const pages = await this.#listPages(plan, whole)
      whole.pages = pages.length || whole.pages
      this.#advance({ inputsOpened: batch.rows.length, pagesFound: whole.pages })
      if (pages.length === 0 || plan.needsWholeFile) {
        yield whole
        continue
      }
      for (const page of pages) {
        yield {
          batch,
          rows: [{ ...batch.rows[0], [plan.pageCol]: page }],
          page,
          pages: 1,
          faults: [],
        }
      }
    }
  }

  /** None unless the job is one file, which the first stage opens. */
  async #listPages(plan: Plan, job: Job): Promise<number[]> {
    const [row, other] = job.rows
    if (!plan.opensFiles || other || row?.[plan.pageCol] != null || job.faults[0]) return []
    try {
      return await this.#onWorker(
        job,
        () => {},
        (worker) => worker.remote.listPages(this.#task(plan, job), plan.first),
      )
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error
      job.faults.push({
        stage: plan.first,
        path: plan.pathOf(row),
        page: null,
        message: error.message,
      })
      return []
    }
  }

  /**
   * When a worker is lost, the job runs again with the stage at fault made to fail there, so that
   * the core itself writes the page's row, and passes the failure on as it would any other.
   */
  async #read(plan: Plan, job: Job): Promise<Row[]> {
    const path = plan.pathOf(job.rows[0])
    const unit = unitOf(job.batch.first, job.page, path)
    const start = performance.now()
    this.#emit({ type: 'unit:start', unit })
    for (const stage of plan.disabledIds) {
      this.#emit({ type: 'stage:skip', stage, unit, reason: 'disabled' })
    }
    let counted = 0
    for (;;) {
      let last: Visit | undefined
      let begun = 0
      const onVisit = (visit: Visit): void => {
        last = visit
        this.#report(job, visit)
        // A worker takes pages in turn, so one that begins shows that another is done.
        const begins = visit.phase === 'start' && visit.stage === plan.ids[plan.first]
        if (begins && begun++ > counted && counted < job.pages - 1) {
          counted++
          this.#advance({ pagesDone: 1 })
        }
      }
      try {
        const rows = await this.#onWorker(job, onVisit, (worker) =>
          worker.remote.run(this.#task(plan, job)),
        )
        this.#advance({ pagesDone: job.pages - counted })
        this.#emit({ type: 'unit:end', unit, ms: performance.now() - start })
        return await Promise.all(rows.map((row) => job.batch.restore(row)))
      } catch (error) {
        const fault = error instanceof WorkerLost && plan.blame(last, path, job.faults)
        if (!fault) throw error
        job.faults.push({ ...fault, message: error.message })
      }
    }
  }

  /** Serves a worker's requests, and stops it if it makes no headway within the time limit. */
  #onWorker<T>(
    job: Job,
    onVisit: (visit: Visit) => void,
    work: (worker: Worker) => Promise<T>,
  ): Promise<T> {
    return withWorker(this.#config, this.#ending.signal, async (worker) => {
      let timer: ReturnType<typeof setTimeout> | undefined
      const restart = (): void => {
        clearTimeout(timer)
        if (worker.alive) timer = this.#afterTimeLimit((error) => worker.stop(error))
      }
      const download = <F>(file: Promise<F>): Promise<F> => {
        this.#downloading.add(restart)
        return file.finally(() => this.#downloading.delete(restart))
      }
      worker.methods = {
        visit(visit) {
          restart()
          onVisit(visit)
        },
        modelFile: (...args) => download(this.#models.get(...args)),
        tessdata: (...args) => download(this.#models.tessdata(...args)),
        applyStage: async (index, row) => {
          clearTimeout(timer)
          return this.#applyStage(index, await job.batch.restore(row)).finally(restart)
        },
      } satisfies TaskMethods
      restart()
      try {
        return await work(worker)
      } finally {
        clearTimeout(timer)
      }
    })
  }

  /** Calls take turns. One that passes the time limit is left behind, so that the next can start. */
  #applyStage(index: number, row: Row): Promise<UserOutput[]> {
    const { signal } = this.#ending
    const call = (): Promise<UserOutput[]> =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted()
        const timer = this.#afterTimeLimit(reject)
        const stop = (): void => {
          clearTimeout(timer)
          signal.removeEventListener('abort', stop)
        }
        signal.addEventListener('abort', stop)
        Stage.visit(this.#userStages[index] as Stage, row, { signal })
          .then(resolve, reject)
          .finally(stop)
      })
    const turn = Promise.resolve(this.#turns[index]).then(call)
    this.#turns[index] = turn.catch(() => {})
    return turn
  }

  #afterTimeLimit(giveUp: (error: Error) => void): ReturnType<typeof setTimeout> {
    const { timeLimitMs } = this.#config
    const message = `No result came within ${timeLimitMs / 1000} s. See the setting timeLimitMs.`
    return setTimeout(() => giveUp(new WorkerLost(message)), timeLimitMs)
  }

  #task({ stages, ids }: Plan, { rows, batch, faults }: Job): Task {
    const { password = '', vars = {}, images = 'full' } = this.#options
    const providers = this.#config.executionProviders
    // A file that cannot even be copied in must not be tried again.
    const unreadable = faults.some(({ page }) => page === null) && rows.length === 1
    const files = new Map(
      [...batch.files].map(([id, blob]) => [id, unreadable ? new Blob() : blob]),
    )
    return { stages, ids, rows, files, faults, password, vars, images, providers }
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
