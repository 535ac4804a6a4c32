/** Items in order, from producers that never wait to one consumer that does. */
export class Queue<T> {
  readonly #items: T[] = []
  #closed = false
  #wake: (() => void) | undefined

  push(item: T): void {
    this.#items.push(item)
    this.#wake?.()
  }

  close(): void {
    this.#closed = true
    this.#wake?.()
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T, void> {
    while (this.#items.length > 0 || !this.#closed) {
      if (this.#items.length > 0) yield this.#items.shift() as T
      else await new Promise<void>((resolve) => (this.#wake = resolve))
    }
  }
}

/** Admits callers in order, while fewer than `limit()` are inside. */
export class Semaphore {
  readonly #waiting = new Set<() => void>()
  #inside = 0

  constructor(readonly limit: () => number) {}

  enter(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const abort = (): void => {
        this.#waiting.delete(admit)
        reject(signal.reason)
      }
      const admit = (): void => {
        signal.removeEventListener('abort', abort)
        resolve()
      }
      signal.addEventListener('abort', abort, { once: true })
      this.#waiting.add(admit)
      this.admit()
    })
  }

  leave(): void {
    this.#inside--
    this.admit()
  }

  /** To be called when the limit has risen. */
  admit(): void {
    for (const admit of this.#waiting) {
      if (this.#inside >= this.limit()) return
      this.#waiting.delete(admit)
      this.#inside++
      admit()
    }
  }
}
