import { request } from '../platform/fetch.js'
import { platform } from '../platform/platform.js'

/** Where bytes lie in the core's memory. */
export interface Span {
  address: number
  length: number
}

/** A module's memory. Views of it go stale when it grows, so each is made when it is needed. */
export class Heap {
  #bytes = new Uint8Array()

  constructor(readonly memory: WebAssembly.Memory) {}

  /** All of it, until it next grows. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.memory.buffer)
    return this.#bytes
  }

  view({ address, length }: Span): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, address >>> 0, length)
  }
}

/** Loads an engine's script, whose address is known only when the site runs. */
export function importScript<T>(url: string): Promise<T> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url)
}

async function compile(url: string): Promise<WebAssembly.Module> {
  if (url.startsWith('file:')) return WebAssembly.compile(await platform.read(url))
  const response = await request(url)
  // Streaming also lets the browser cache the compiled code, but insists on the right media type.
  return response.headers.get('Content-Type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer())
}

/** What a module that Emscripten made exports. */
export type Factory<T> = (settings: object) => Promise<T>

/** Starts an Emscripten module on the given binary, so that it fetches nothing by itself. */
export async function instantiate<T>(
  factory: Factory<T> | Promise<Factory<T>>,
  wasmUrl: string,
): Promise<{ module: T; heap: Heap }> {
  const [create, compiled] = await Promise.all([factory, compile(wasmUrl)])
  let exports: WebAssembly.Exports = {}
  const module = await new Promise<T>((resolve, reject) => {
    create({
      print() {},
      printErr() {},
      instantiateWasm(imports: WebAssembly.Imports, receive: (...made: unknown[]) => void) {
        WebAssembly.instantiate(compiled, imports)
          .then((instance) => {
            exports = instance.exports
            receive(instance, compiled)
          })
          .catch(reject)
        return {}
      },
    }).then(resolve, reject)
  })
  const memory = Object.values(exports).find((it) => it instanceof WebAssembly.Memory)
  return { module, heap: new Heap(memory as WebAssembly.Memory) }
}

/** Remembers what `load` gave the first time that it succeeded. */
export function once<A, T>(load: (argument: A) => Promise<T>): (argument: A) => Promise<T> {
  let loading: Promise<T> | undefined
  return (argument) =>
    (loading ??= load(argument).catch((error: unknown) => {
      loading = undefined
      throw error
    }))
}
