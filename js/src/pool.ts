/** The workers that all pipelines share. They start on first need, and keep their models. */
import { assetUrls } from './assets.js'
import { type Config, getConfig } from './config.js'
import { OctavoError } from './errors.js'
import { platform, type Thread } from './platform/platform.js'
import { Semaphore } from './queue.js'
import { type Connection, connect, type Remote } from './rpc.js'
import type { WorkerMethods } from './worker/protocol.js'

const MAX_WORKERS = 4
/** A worker with BERT-base loaded takes most of this. */
const GIGABYTES_A_WORKER = 2

/** A worker crashed, or was stopped for its silence. */
export class WorkerLost extends OctavoError {}

export class Worker {
  readonly remote: Remote<WorkerMethods>
  /** What the worker may call. */
  methods: object = {}
  alive = true
  readonly #thread: Thread
  readonly #connection: Connection<WorkerMethods>
  #holds = 0

  constructor() {
    this.#thread = platform.spawn((cause) => {
      this.stop(new WorkerLost(`The worker crashed: ${cause.replace(/\.$/, '')}.`))
    })
    this.#connection = connect(this.#thread, () => this.methods)
    this.#thread.hold(false)
    this.remote = this.#connection.remote
    // If this fails, so does every later call, with the same reason.
    this.remote.setAssets(assetUrls()).catch(() => {})
  }

  get busy(): boolean {
    return this.#holds > 0
  }

  /** Keeps a Node process alive for as long as `work` takes. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#thread.hold(++this.#holds > 0)
    try {
      return await work()
    } finally {
      this.#thread.hold(--this.#holds > 0)
    }
  }

  /** Calls in progress fail with `reason`. */
  stop(reason?: unknown): void {
    this.alive = false
    this.#connection.close(reason)
    this.#thread.terminate()
  }
}

/** Asking the system takes about as long as a small row does. */
let affordable: number | undefined

export function poolSize(): number {
  affordable ??= Math.min(platform.cores(), Math.floor(platform.gigabytes() / GIGABYTES_A_WORKER))
  return getConfig().numThreads || Math.max(1, Math.min(MAX_WORKERS, affordable))
}

let waitingForServers = 0

/** A worker that waits for a server is stood in for, while there is a gigabyte for each. */
function workerLimit(): number {
  const affordable = Math.min(poolSize() + waitingForServers, Math.floor(platform.gigabytes()))
  return Math.max(poolSize(), affordable)
}

const places = new Semaphore(workerLimit)

/** Says that a worker has begun to wait for a server. Returns the function that says it is back. */
export function lendPlace(): () => void {
  waitingForServers++
  places.admit()
  return () => {
    waitingForServers--
  }
}

/** `models` sums up the settings under which the worker's models were loaded. */
let idle: { worker: Worker; models: string }[] = []

function stopIdle(keep: (entry: (typeof idle)[number], index: number) => boolean): void {
  const all = idle
  idle = all.filter(keep)
  for (const entry of all) if (!idle.includes(entry)) entry.worker.stop()
}

/** Waits for a free worker. Aborting stops it, which is the only way to interrupt an engine. */
export async function withWorker<T>(
  config: Config,
  signal: AbortSignal,
  work: (worker: Worker) => Promise<T>,
): Promise<T> {
  await places.enter(signal)
  try {
    signal.throwIfAborted()
    const { modelHost, hf, executionProviders, tesseract } = config
    const models = JSON.stringify([modelHost, hf, executionProviders, tesseract])
    stopIdle((entry, i) => entry.worker.alive && entry.models === models && i < workerLimit())
    const worker = idle.pop()?.worker ?? new Worker()
    const abort = (): void => worker.stop(signal.reason)
    signal.addEventListener('abort', abort)
    try {
      return await worker.during(() => work(worker))
    } finally {
      signal.removeEventListener('abort', abort)
      worker.methods = {}
      if (worker.alive) idle.push({ worker, models })
      stopIdle((_, i) => i < workerLimit())
    }
  } finally {
    places.leave()
  }
}

let helper: Worker | undefined

/** A worker outside the pool, for checks and downloads, which must not wait behind pages. */
export function helperWorker(): Worker {
  if (!helper?.alive) helper = new Worker()
  return helper
}

/** Stops the workers that have nothing to do, which frees their models. */
export function releaseWorkers(): void {
  stopIdle(() => false)
  if (!helper?.busy) helper?.stop()
}
