/** Finds model files: on this machine, in the cache, or on their host. It runs in a worker. */
import { HUB } from '../config.js'
import { messageOf, OctavoError } from '../errors.js'
import { request, shown } from '../platform/fetch.js'
import { type Cache, type Content, platform } from '../platform/platform.js'

export interface ModelRequest {
  /** A repository or a URL; in Node, also a file or folder. */
  model: string
  file: string
  /** Absolute. */
  modelHost: string
  hub: string
  /** Null if nothing is to be kept. */
  cacheName: string | null
}

export interface ModelListener {
  token(): Promise<string | undefined>
  progress(loaded: number, total: number): void
}

/** An entry in the hub's list of a folder's files. */
interface HubFile {
  path: string
  size: number
  /** Git's SHA-1. */
  oid: string
  /** For a large file, its SHA-256. */
  lfs?: { oid: string }
}

const REPOSITORY = /^([\w-][\w.-]*\/)?[\w-][\w.-]*$/
const PROGRESS_INTERVAL_MS = 100
/** Marks, in the cache, a file that its host was found not to have. */
const ABSENT = '#absent'

const NO_CACHE: Cache = {
  get: async () => undefined,
  put: async (_, blob) => blob,
  delete: async () => {},
  list: async () => [],
}

/** A cache whose faults, such as a full disk or a private window, only cost a download. */
function tolerant(cache: Cache): Cache {
  return {
    ...cache,
    get: (key) => cache.get(key).catch(() => undefined),
    put: (key, blob) => cache.put(key, blob).catch(() => blob),
    delete: (key) => cache.delete(key).catch(() => {}),
  }
}

async function digest(algorithm: string, ...parts: BlobPart[]): Promise<string> {
  if (!crypto.subtle) {
    throw new OctavoError('Only a page on https or localhost can check a download from the hub.')
  }
  const hash = await crypto.subtle.digest(algorithm, await new Blob(parts).arrayBuffer())
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0')).join('')
}

async function matches(blob: Blob, listed: HubFile): Promise<boolean> {
  return listed.lfs
    ? (await digest('SHA-256', blob)) === listed.lfs.oid
    : (await digest('SHA-1', `blob ${blob.size}\0`, blob)) === listed.oid
}

class Search {
  readonly #wanted: ModelRequest
  readonly #listener: ModelListener
  readonly #cache: Cache

  constructor(wanted: ModelRequest, listener: ModelListener) {
    this.#wanted = wanted
    this.#listener = listener
    this.#cache = wanted.cacheName === null ? NO_CACHE : tolerant(platform.cache(wanted.cacheName))
  }

  async find(): Promise<Content | null> {
    const { model, file, modelHost } = this.#wanted
    if (/^https?:\/\//.test(model)) {
      const extension = file.slice(file.lastIndexOf('.'))
      return new URL(model).pathname.endsWith(extension) ? this.#fromWeb(model, false) : null
    }
    const local = platform.localModelFile(model, file)
    if (local !== undefined) return local
    if (!REPOSITORY.test(model) || model.endsWith('.onnx')) {
      throw new OctavoError('That is not a URL or a hub repository (OWNER/NAME).')
    }
    return modelHost === HUB
      ? this.#fromHub()
      : this.#fromWeb(`${modelHost}/${model}/${file}`, true)
  }

  /** A plain web server has no checksums, and must be asked for a file to learn that it has none. */
  async #fromWeb(url: string, authorised: boolean): Promise<Content | null> {
    const key = new URL(url).search ? `${shown(url)}?${await digest('SHA-1', url)}` : shown(url)
    const cached = await this.#cache.get(key)
    if (cached) return cached
    let blob: Blob | null
    try {
      blob = await this.#download(url, authorised)
    } catch (error) {
      if (await this.#cache.get(key + ABSENT)) return null
      throw error
    }
    if (blob) return this.#cache.put(key, blob)
    await this.#cache.put(key + ABSENT, new Blob())
    return null
  }

  async #fromHub(): Promise<Content | null> {
    const { model, file, hub } = this.#wanted
    const url = `${hub}/${model}/resolve/main/${file}`
    const cached = await this.#cache.get(shown(url))
    if (cached) return cached

    // A script cannot read the headers of the hub's redirects, so checksums come from its listing.
    const folder = ['tree/main', ...file.split('/').slice(0, -1)].join('/')
    const listingUrl = `${hub}/api/models/${model}/${folder}`
    const listing = await this.#fromWeb(listingUrl, true)
    if (!listing) return null
    const files: HubFile[] = JSON.parse(new TextDecoder().decode(await platform.read(listing)))
    const listed = files.find(({ path }) => path === file)
    if (!listed) return null

    const blob = await this.#download(url, true, listed.size)
    if (blob && (await matches(blob, listed))) return this.#cache.put(shown(url), blob)
    await this.#cache.delete(shown(listingUrl))
    throw new OctavoError("The download does not match the hub's checksum. Try again.")
  }

  /** Null if the host has no such file. */
  async #download(url: string, authorised: boolean, size?: number): Promise<Blob | null> {
    if (/^(1|on|true|yes)$/i.test(platform.environment('HF_HUB_OFFLINE') ?? '')) {
      throw new OctavoError('It is not in the cache, and HF_HUB_OFFLINE forbids a download.')
    }
    const token = authorised ? await this.#listener.token() : undefined
    const response = await request(url, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      cache: 'no-store',
    })
    // The host of a single-page site answers with that page for any file that it lacks.
    const isPage = response.headers.get('Content-Type')?.startsWith('text/html')
    if (!response.ok || !response.body || isPage) {
      await response.body?.cancel()
      return null
    }
    const compressed = response.headers.has('Content-Encoding')
    const total = size ?? (compressed ? 0 : Number(response.headers.get('Content-Length')))
    let loaded = 0
    let reported = -Infinity
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output) => {
        loaded += chunk.length
        output.enqueue(chunk)
        if (performance.now() - reported < PROGRESS_INTERVAL_MS && loaded !== total) return
        reported = performance.now()
        if (!url.includes('/api/models/')) this.#listener.progress(loaded, total)
      },
    })
    return new Response(response.body.pipeThrough(counter)).blob()
  }
}

/** Null if the model is known to have no such file. Only one tab downloads it at a time. */
export async function findModelFile(
  wanted: ModelRequest,
  listener: ModelListener,
): Promise<Content | null> {
  const find = (): Promise<Content | null> => new Search(wanted, listener).find()
  const name = /^https?:/.test(wanted.model) ? shown(wanted.model) : wanted.model
  try {
    const locks = globalThis.navigator?.locks
    return await (locks ? locks.request(`octavo ${name}/${wanted.file}`, find) : find())
  } catch (error) {
    throw new OctavoError(`Cannot get ${wanted.file} of the model ${name}. ${messageOf(error)}`)
  }
}
