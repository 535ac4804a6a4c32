/** Sees a run's jobs through their workers: serves their requests, and survives their loss. */
import type { Config, ModelProgress } from './config.js'
import { ConfigError } from './errors.js'
import type { RunOptions } from './events.js'
import type { Batch } from './inputs.js'
import { ModelFiles } from './models/files.js'
import { concurrencyOf, type Plan } from './plan.js'
import { platform } from './platform/platform.js'
import { lendPlace, type Worker, WorkerLost, withWorker } from './pool.js'
import { Semaphore } from './queue.js'
import type { Row } from './row.js'
import { Stage } from './stage.js'
import type {
  Fault,
  Task,
  TaskMethods,
  TaskResult,
  TaskStage,
  UserOutput,
  Visit,
} from './worker/protocol.js'

/** What one worker is given: one page of a batch, or all of it. */
export interface Job {
  batch: Batch
  rows: Row[]
  page?: number
  /** How many pages it holds. */
  pages: number
  faults: Fault[]
  /** Stop before the first stage that needs the whole file, and record what the others gave. */
  record?: boolean
  recorded?: unknown[]
}

/** The longest delay that a timer can hold. */
const MAX_DELAY_MS = 2 ** 31 - 1

type Timer = ReturnType<typeof setTimeout>

export class Supervisor {
  readonly #models: ModelFiles
  /** Each restarts the time limit of a worker that is waiting for a download. */
  readonly #downloading = new Set<() => void>()
  /** The last call to each user's stage, which the next one waits for. */
  readonly #turns: Promise<unknown>[] = []
  /** For each stage, bounds the requests that are under way. */
  readonly #requests: Semaphore[]

  constructor(
    readonly config: Config,
    readonly options: RunOptions,
    stages: TaskStage[],
    readonly userStages: (Stage | undefined)[],
    readonly signal: AbortSignal,
    onDownload: (progress: ModelProgress) => void,
  ) {
    this.#requests = stages.map((stage) => new Semaphore(() => concurrencyOf(stage)))
    this.#models = new ModelFiles(config, (progress) => {
      for (const restart of this.#downloading) restart()
      onDownload(progress)
    })
  }

  /** The stages' ids, or ConfigError. */
  async check(stages: TaskStage[]): Promise<string[]> {
    const { problems, ids } = await withWorker(this.config, this.signal, (worker) =>
      worker.remote.check(stages, null),
    )
    if (problems[0]) throw new ConfigError(problems[0].message)
    return ids
  }

  /** None unless the job is one file, which the first stage opens. */
  async listPages(plan: Plan, job: Job): Promise<number[]> {
    const [row, other] = job.rows
    if (!plan.opensFiles || other || row?.[plan.pageCol] != null || job.faults[0]) return []
    try {
      const task = this.#task(plan, job)
      return await this.#onWorker(job, (worker) => worker.remote.listPages(task, plan.first))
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
  async run(plan: Plan, job: Job, onVisit: (visit: Visit) => void): Promise<TaskResult> {
    for (;;) {
      let last: Visit | undefined
      try {
        const result = await this.#onWorker(
          job,
          (worker) => worker.remote.run(this.#task(plan, job)),
          (visit) => {
            last = visit
            onVisit(visit)
          },
        )
        for (const row of result.rows) await job.batch.restore(row)
        return result
      } catch (error) {
        const fault = error instanceof WorkerLost && plan.blame(last, job.rows[0], job.faults)
        if (!fault) throw error
        job.faults.push({ ...fault, message: error.message })
      }
    }
  }

  #task(plan: Plan, { rows, batch, faults, record = false, recorded = [] }: Job): Task {
    const { password = '', vars = {}, images = 'full' } = this.options
    // A file that is given up may be one that cannot even be copied in.
    const givenUp =
      rows.length === 1 && faults.some((it) => it.stage === plan.first && it.page === null)
    return {
      ...{ ids: plan.ids, rows, faults, record, recorded, password, vars },
      stages: record ? plan.stages.slice(0, plan.firstWhole) : plan.stages,
      files: new Map([...batch.files].map(([id, blob]) => [id, givenUp ? new Blob() : blob])),
      images: record ? 'none' : images,
      providers: this.config.executionProviders,
    }
  }

  /** Stops the worker if it makes no headway within the time limit. */
  #onWorker<T>(
    job: Job,
    work: (worker: Worker) => Promise<T>,
    onVisit?: (visit: Visit) => void,
  ): Promise<T> {
    return withWorker(this.config, this.signal, async (worker) => {
      let timer: Timer | undefined
      const restart = (pages = 1): void => {
        clearTimeout(timer)
        if (worker.alive) timer = this.#afterTimeLimit(pages, (error) => worker.stop(error))
      }
      const download = <F>(file: Promise<F>): Promise<F> => {
        this.#downloading.add(restart)
        return file.finally(() => this.#downloading.delete(restart))
      }
      let endWait: (() => void) | undefined
      const stepBack = (): void => {
        endWait?.()
        endWait = undefined
      }
      worker.methods = {
        visit(visit) {
          restart(visit.page === null ? job.pages : 1)
          onVisit?.(visit)
        },
        modelFile: (...args) => download(this.#models.get(...args)),
        tessdata: (...args) => download(this.#models.tessdata(...args)),
        applyStage: async (index, row) => {
          clearTimeout(timer)
          return this.#applyStage(index, await job.batch.restore(row)).finally(restart)
        },
        environment: (name) => platform.environment(name) ?? '',
        // The stage's own `timeout` bounds this wait.
        stepAside: async (stage) => {
          clearTimeout(timer)
          const requests = stage === undefined ? undefined : this.#requests[stage]
          await requests?.enter(this.signal)
          const takeBack = lendPlace()
          endWait = () => {
            takeBack()
            requests?.leave()
          }
          if (!worker.alive) stepBack()
        },
        stepBack() {
          stepBack()
          restart()
        },
      } satisfies TaskMethods
      restart()
      try {
        return await work(worker)
      } finally {
        clearTimeout(timer)
        stepBack()
      }
    })
  }

  /** Calls take turns. One that passes the time limit is left behind, so that the next can start. */
  #applyStage(index: number, row: Row): Promise<UserOutput[]> {
    const { signal } = this
    const call = (): Promise<UserOutput[]> =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted()
        const timer = this.#afterTimeLimit(1, reject)
        const stop = (): void => {
          clearTimeout(timer)
          signal.removeEventListener('abort', stop)
        }
        signal.addEventListener('abort', stop)
        Stage.visit(this.userStages[index] as Stage, row, { signal })
          .then(resolve, reject)
          .finally(stop)
      })
    const turn = Promise.resolve(this.#turns[index]).then(call)
    this.#turns[index] = turn.catch(() => {})
    return turn
  }

  #afterTimeLimit(pages: number, giveUp: (error: Error) => void): Timer {
    const ms = Math.min(pages * this.config.timeLimitMs, MAX_DELAY_MS)
    const message = `No result came within ${ms / 1000} s. See the setting timeLimitMs.`
    return setTimeout(() => giveUp(new WorkerLost(message)), ms)
  }
}
