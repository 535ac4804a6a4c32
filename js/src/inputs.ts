/** Turns what the user gave into rows whose files can be shared with workers at no cost. */
import { ConfigError, messageOf } from './errors.js'
import { fetchBlob } from './platform/fetch.js'
import { platform } from './platform/platform.js'
import type { Row, Source } from './row.js'
import { type FileRef, isFileRef } from './worker/protocol.js'

type Binary = Blob | ArrayBuffer | ArrayBufferView

let fileIds = 0

function isBinary(value: unknown): value is Binary {
  return value instanceof Blob || value instanceof ArrayBuffer || ArrayBuffer.isView(value)
}

export function isRow(source: Source): source is Row {
  return (
    typeof source === 'object' && source !== null && !isBinary(source) && !(source instanceof URL)
  )
}

async function download(address: string, signal: AbortSignal): Promise<Binary> {
  const url = platform.resolve(address)
  return url.startsWith('file:') ? platform.read(url) : fetchBlob(url, { signal })
}

/** Inputs that go to a worker together. */
export class Batch {
  readonly rows: Row[] = []
  readonly files = new Map<number, Blob>()
  /** Inputs that could not be fetched. Their rows are there, with empty `content`. */
  readonly failures: { path: string; message: string }[] = []
  readonly #bytes = new Map<number, Promise<Uint8Array>>()

  /** `first` is the position of its first input among the run's. */
  constructor(readonly first: number) {}

  async add(source: Source, signal: AbortSignal): Promise<void> {
    const row = await this.#rowOf(source, signal)
    const shared = (value: unknown): unknown => (isBinary(value) ? this.#share(value) : value)
    this.rows.push(Object.fromEntries(Object.entries(row).map(([key, it]) => [key, shared(it)])))
  }

  /** Puts the files' bytes back in a row from a worker. All of a file's rows share one array. */
  async restore<T extends object>(value: T): Promise<T> {
    for (const [key, field] of Object.entries(value)) {
      if (isFileRef(field)) Reflect.set(value, key, await this.#read(field))
      else if (field?.constructor === Object) await this.restore(field)
    }
    return value
  }

  async #rowOf(source: Source, signal: AbortSignal): Promise<Row> {
    if (isRow(source)) return source
    if (isBinary(source)) return { path: (source as File).name || 'memory', content: source }
    if (typeof source !== 'string' && !(source instanceof URL)) {
      throw new ConfigError(`An input is a Blob, bytes, a URL or a row, not ${source}.`)
    }
    const address = String(source)
    const path = address.startsWith('data:') ? 'memory' : address
    try {
      return { path, content: await download(address, signal) }
    } catch (error) {
      signal.throwIfAborted()
      this.failures.push({ path, message: messageOf(error) })
      return { path, content: new Blob() }
    }
  }

  #share(content: Binary): FileRef {
    this.files.set(++fileIds, content instanceof Blob ? content : new Blob([content as BlobPart]))
    return { $file: fileIds }
  }

  #read({ $file: id }: FileRef): Promise<Uint8Array> {
    const bytes = this.#bytes.get(id) ?? platform.read(this.files.get(id) as Blob)
    this.#bytes.set(id, bytes)
    return bytes
  }
}
