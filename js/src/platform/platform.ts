/** What differs between a browser and Node. */
import type { Endpoint } from '../rpc.js'
import { browser } from './browser.js'
import { node } from './node.js'

export interface Thread extends Endpoint {
  /** Whether the thread keeps a Node process alive. */
  hold(held: boolean): void
  terminate(): void
}

/** Bytes that cost nothing to pass to another thread: a Blob, or the URL of a file. */
export type Content = Blob | string

/** Downloads, by key. */
export interface Cache {
  get(key: string): Promise<Content | undefined>
  /** Gives the stored copy, which may take less memory. */
  put(key: string, blob: Blob): Promise<Content>
  delete(key: string): Promise<void>
  list(): Promise<{ key: string; bytes: number }[]>
}

export interface Platform {
  cores(): number
  gigabytes(): number
  environment(name: string): string | undefined
  /** One whose signal may have any number of listeners. */
  abortController(): AbortController
  spawn(onCrash: (cause: string) => void): Thread
  /** In a worker, the channel to the thread that spawned it. */
  parent(): Endpoint
  /** An address that the user gave, made absolute. */
  resolve(address: string): string
  read(content: Content): Promise<Uint8Array<ArrayBuffer>>
  /** For one of the package's own files, in a worker that cannot wait. */
  readNow(url: string): Uint8Array
  cache(name: string): Cache
  /**
   * A file of a model that is on this machine. Null if the model is here and has no such file;
   * undefined if it must be sought elsewhere.
   */
  localModelFile(model: string, file: string): Content | null | undefined
  /** The URL of a file in an npm package that the user has installed, if it can be known. */
  packageFile(specifier: string): string | undefined
}

export const platform: Platform = globalThis.process?.versions?.node ? node() : browser
