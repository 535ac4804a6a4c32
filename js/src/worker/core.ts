/** The compiled core, and the host that js/core/*.cpp calls. */
import createCore from '#core'
import type { Assets } from '../assets.js'
import { ConfigError, messageOf, OctavoError } from '../errors.js'
import { platform } from '../platform/platform.js'
import { type Heap, instantiate, type Span } from '../ports/engine.js'
import { type HttpRequest, sendHttp } from '../ports/http.js'
import { loadNetwork, type Tensor } from '../ports/inference.js'
import { type AddFunction, Pdfium } from '../ports/pdfium.js'
import { loadTesseract } from '../ports/tesseract.js'
import type { Row } from '../row.js'
import type { Remote } from '../rpc.js'
import { plainJson } from './plain.js'
import {
  type FileRef,
  isFileRef,
  type Task,
  type TaskMethods,
  type TaskResult,
  type Visit,
} from './protocol.js'

interface CoreFile {
  span(): Span
  delete(): void
}

type Outcome = { value?: unknown; error?: string; name?: string }
type Entry = 'registry' | 'check' | 'listPages' | 'run'

export interface Module extends Record<Entry, (request: object) => Outcome | Promise<Outcome>> {
  CoreFile: new (bytes: Uint8Array) => CoreFile
  setHost(host: object): void
  addFunction: AddFunction
}

/** After a trap, a module's memory cannot be trusted. The pool replaces a worker that throws. */
function crash(error: unknown): Promise<never> {
  setTimeout(() => {
    throw error
  })
  return new Promise(() => {})
}

function attempt(object: object, method: string, args: unknown[]): Outcome | Promise<Outcome> {
  const failed = (error: unknown): Outcome | Promise<Outcome> =>
    error instanceof WebAssembly.RuntimeError ? crash(error) : { error: messageOf(error) }
  try {
    const value = Reflect.apply(Reflect.get(object, method), object, args)
    return value instanceof Promise ? value.then((it) => ({ value: it }), failed) : { value }
  } catch (error) {
    return failed(error)
  }
}

/** One call at a time: the core cannot be entered while it waits for a promise. */
export class Core {
  readonly #module: Module
  readonly #files = new Map<number, CoreFile>()
  #task: Task | undefined
  #stage = ''
  #rows: Row[] = []

  static async load(assets: Assets, parent: Remote<TaskMethods>): Promise<Core> {
    const { module, heap } = await instantiate<Module>(createCore, assets.core)
    return new Core(module, heap, assets, parent)
  }

  constructor(module: Module, heap: Heap, assets: Assets, parent: Remote<TaskMethods>) {
    this.#module = module
    const viewed = (tensors: Tensor<Span>[]): Tensor[] =>
      tensors.map((tensor) => ({ ...tensor, bytes: heap.view(tensor.bytes) }))
    // The core allocates as it goes to sleep. After that its memory stays put, and views hold.
    const asleep = (): Promise<void> => Promise.resolve()
    const aside = async <T>(wait: () => Promise<T>, stage?: number): Promise<T> => {
      await parent.stepAside(stage)
      return wait().finally(parent.stepBack)
    }

    module.setHost({
      attempt,
      plainJson,
      takeBytes: (span: Span) => this.#fileAt(span) ?? heap.view(span).slice(),
      row: (row: Row) => this.#rows.push(row),
      visit: (visit: Visit) => {
        this.#stage = visit.stage
        void parent.visit(visit)
      },
      applyStage: parent.applyStage,
      environment: parent.environment,
      sendHttp: (request: HttpRequest) =>
        aside(() => sendHttp(request), this.#task?.ids.indexOf(this.#stage)),
      pause: (seconds: number) =>
        aside(() => new Promise((wake) => setTimeout(wake, 1000 * seconds))),
      async modelFile(model: string, file: string, required: boolean) {
        const content = await parent.modelFile(model, file, required)
        return content === null ? null : platform.read(content)
      },
      loadNetwork: async (graph: Span, weights: Tensor<Span>[]) => {
        await asleep()
        const network = await loadNetwork(
          assets,
          this.#providers(),
          heap.view(graph),
          viewed(weights),
        )
        return {
          inputs: network.inputs,
          run: (inputs: Tensor<Span>[]) => asleep().then(() => network.run(viewed(inputs))),
        }
      },
      loadPdfium: () => Pdfium.load(assets, heap, module.addFunction),
      loadTesseract: (languages: string[], oem: number, folder: string) =>
        loadTesseract(assets, heap, languages, oem, async (language) =>
          platform.read(await parent.tessdata(language, folder)),
        ),
    })
  }

  async call<T>(entry: Entry, request: object): Promise<T> {
    let outcome: Outcome
    try {
      outcome = await this.#module[entry](request)
    } catch (error) {
      return crash(error)
    }
    if (outcome.error === undefined) return outcome.value as T
    throw new (outcome.name === 'ConfigError' ? ConfigError : OctavoError)(outcome.error)
  }

  async listPages(task: Task, first: number): Promise<number[]> {
    return this.call('listPages', { ...(await this.#begin(task)), first: task.stages[first] })
  }

  async run(task: Task): Promise<TaskResult> {
    this.#rows = []
    const recorded = await this.call<unknown[]>('run', await this.#begin(task))
    return { rows: this.#rows.splice(0), recorded }
  }

  /** The task as the core takes it, with its files copied in, unless the last task had them. */
  async #begin(task: Task): Promise<object> {
    this.#task = task
    for (const [id, file] of this.#files) {
      if (task.files.has(id)) continue
      file.delete()
      this.#files.delete(id)
    }
    for (const [id, blob] of task.files) {
      if (this.#files.has(id)) continue
      const bytes = await platform.read(blob).catch(crash)
      try {
        this.#files.set(id, new this.#module.CoreFile(bytes))
      } catch {
        return crash(new Error('the file does not fit in memory'))
      }
    }
    const opened = (value: unknown): unknown =>
      isFileRef(value) ? this.#files.get(value.$file) : value
    const rows = task.rows.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [name, opened(value)])),
    )
    return { ...task, files: undefined, rows }
  }

  #fileAt({ address, length }: Span): FileRef | undefined {
    for (const [id, file] of this.#files) {
      const span = file.span()
      if (span.address === address && span.length === length) return { $file: id }
    }
    return undefined
  }

  /** Those of the stage that is running. */
  #providers(): Task['providers'] {
    const { stages, ids, providers } = this.#task as Task
    return stages[ids.indexOf(this.#stage)]?.runtime?.executionProviders ?? providers
  }
}
