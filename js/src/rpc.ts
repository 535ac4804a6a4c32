/** Calls between two threads, in both directions. */
import { ConfigError, messageOf, OctavoError } from './errors.js'

/** One end of a channel. */
export interface Endpoint {
  post(message: unknown): void
  listen(receive: (message: unknown) => void): void
}

type Message =
  | { id: number; method: string; args: unknown[] }
  | { id: number; value?: unknown; error?: { name: string; message: string } }

/** `T`, as seen from the other thread. */
export type Remote<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R
    ? (...args: A) => Promise<Awaited<R>>
    : never
}

export interface Connection<T> {
  remote: Remote<T>
  /** Rejects the calls in progress, and all later ones. */
  close(reason: unknown): void
}

/** These only report, several times a row, so nothing is sent back. */
const UNANSWERED = new Set(['visit', 'progress'])

const ERRORS: Record<string, new (message: string) => Error> = { ConfigError, OctavoError }

/** Serves the methods of `local()` to the other end, and returns that end's. */
export function connect<T>(endpoint: Endpoint, local: () => object): Connection<T> {
  const waiting = new Map<number, { resolve(value: unknown): void; reject(why: unknown): void }>()
  let closed: { reason: unknown } | undefined
  let calls = 0

  async function serve(id: number, method: string, args: unknown[]): Promise<void> {
    try {
      const methods = local()
      const value = await Reflect.apply(Reflect.get(methods, method), methods, args)
      if (!UNANSWERED.has(method)) endpoint.post({ id, value })
    } catch (error) {
      const name = error instanceof Error ? error.name : 'Error'
      endpoint.post({ id, error: { name, message: messageOf(error) } })
    }
  }

  endpoint.listen((received) => {
    const message = received as Message
    if (closed) return
    if ('method' in message) return void serve(message.id, message.method, message.args)
    const call = waiting.get(message.id)
    waiting.delete(message.id)
    if (message.error) {
      call?.reject(new (ERRORS[message.error.name] ?? Error)(message.error.message))
    } else {
      call?.resolve(message.value)
    }
  })

  const call = (method: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (closed) throw closed.reason
      endpoint.post({ id: ++calls, method, args })
      if (UNANSWERED.has(method)) resolve(undefined)
      else waiting.set(calls, { resolve, reject })
    })

  return {
    remote: new Proxy({} as Remote<T>, {
      get:
        (_, method: string) =>
        (...args: unknown[]) =>
          call(method, args),
    }),
    close(reason) {
      closed ??= { reason }
      for (const { reject } of waiting.values()) reject(reason)
      waiting.clear()
    },
  }
}
