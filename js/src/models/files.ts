/** Gets a run its model files. However many workers want one, it is fetched once. */
import { assetUrls } from '../assets.js'
import { type Config, HUB, type ModelProgress } from '../config.js'
import { OctavoError } from '../errors.js'
import { shown } from '../platform/fetch.js'
import { type Content, platform } from '../platform/platform.js'
import { helperWorker } from '../pool.js'
import type { DownloadMethods } from '../worker/protocol.js'
import type { ModelRequest } from './store.js'

type Listener = (progress: ModelProgress) => void

interface Search {
  key: string
  repo: string
  file: string
  auth: Config['auth']
  listeners: Set<Listener>
  result: Promise<Content | null>
  /** Bytes downloaded; undefined if the file was at hand. */
  loaded?: number
}

/** Those in progress, by ticket. */
const searches = new Map<number, Search>()
let tickets = 0

function report(
  { repo, file, listeners }: Search,
  state: Omit<ModelProgress, 'repo' | 'file'>,
): void {
  for (const listener of listeners) listener({ repo, file, ...state })
}

const downloadMethods: DownloadMethods = {
  async token(ticket) {
    const search = searches.get(ticket)
    return search?.auth?.(search.repo)
  },
  progress(ticket, loaded, total) {
    const search = searches.get(ticket)
    if (!search) return
    search.loaded = loaded
    report(search, { loaded, total, phase: 'downloading' })
  },
}

function search(request: ModelRequest, auth: Config['auth']): Search {
  const key = JSON.stringify(request)
  const running = [...searches.values()].find((it) => it.key === key)
  if (running) return running

  const ticket = ++tickets
  const worker = helperWorker()
  worker.methods = downloadMethods
  const started: Search = {
    key,
    repo: /^https?:/.test(request.model) ? shown(request.model) : request.model,
    file: request.file,
    auth,
    listeners: new Set(),
    result: worker
      .during(() => worker.remote.findModelFile(request, ticket))
      .then((content) => {
        const { loaded } = started
        if (loaded !== undefined) report(started, { loaded, total: loaded, phase: 'ready' })
        return content
      })
      .finally(() => searches.delete(ticket)),
  }
  searches.set(ticket, started)
  return started
}

const folderUrl = (address: string): string => platform.resolve(address).replace(/\/+$/, '')

export class ModelFiles {
  readonly #found = new Map<string, Promise<Content | null>>()

  constructor(
    readonly config: Config,
    readonly listener: Listener,
  ) {}

  /** Null if the file is not `required`, and the model has none. */
  async get(model: string, file: string, required: boolean): Promise<Content | null> {
    const key = JSON.stringify([model, file])
    if (!this.#found.has(key)) this.#found.set(key, this.#find(model, file))
    const content = (await this.#found.get(key)) ?? null
    if (content !== null || !required) return content
    const remedy = /^https?:/.test(model)
      ? `There is no such file at ${shown(model)}.`
      : `Neither ${shown(folderUrl(this.config.modelHost))} nor this device has ${model}/${file}.`
    throw new OctavoError(`Cannot get ${file}. ${remedy}`)
  }

  /** `folder` is the stage's `tessDataPath`. */
  async tessdata(language: string, folder: string): Promise<Content> {
    const { modelHost, tesseract } = this.config
    const file = `${language}.traineddata`
    const chosen = folder || tesseract.dataUrl
    if (!chosen) {
      const packaged =
        new Map(Object.entries(assetUrls().tessdata)).get(language) ??
        platform.packageFile(`@tesseract.js-data/${language}/4.0.0_best_int/${file}.gz`)
      if (packaged) return packaged
    }
    if (chosen || modelHost !== HUB) {
      const url = `${folderUrl(chosen || `${folderUrl(modelHost)}/tessdata`)}/${file}`
      const content = url.startsWith('file:') ? url : await this.get(url, file, false)
      if (content !== null) return content
    }
    throw new OctavoError(
      `Tesseract has no data for the language "${language}". Put ${file} in the folder that ` +
        `tesseract.dataUrl names or, in Node, install @tesseract.js-data/${language}.`,
    )
  }

  #find(model: string, file: string): Promise<Content | null> {
    const { modelHost, hf, cache, cacheDbName, auth } = this.config
    const host = folderUrl(modelHost)
    const hubToken = (): string | undefined =>
      host === HUB ? platform.environment('HF_TOKEN') : undefined
    const found = search(
      {
        model,
        file,
        modelHost: host,
        hub: folderUrl(hf.remoteHost ?? platform.environment('HF_ENDPOINT') ?? HUB),
        cacheName: cache === 'none' ? null : cacheDbName,
      },
      auth ?? hubToken,
    )
    found.listeners.add(this.listener)
    return found.result
  }
}
