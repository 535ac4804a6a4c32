import { fetchBlob } from './fetch.js'
import type { Cache, Platform } from './platform.js'

const STORE = 'files'

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })
}

function indexedDbCache(name: string): Cache {
  async function transact<T>(
    mode: IDBTransactionMode,
    action: (store: IDBObjectStore) => Promise<T>,
  ): Promise<T> {
    const opening = indexedDB.open(name, 1)
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE)
    const database = await settled(opening)
    try {
      const transaction = database.transaction(STORE, mode)
      const committed = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve
        transaction.onabort = () => reject(transaction.error)
      })
      return (await Promise.all([action(transaction.objectStore(STORE)), committed]))[0]
    } finally {
      database.close()
    }
  }

  const get = (key: string): Promise<Blob | undefined> =>
    transact('readonly', (store) => settled(store.get(key)))

  return {
    get,
    async put(key, blob) {
      await transact('readwrite', (store) => settled(store.put(blob, key)))
      return (await get(key)) ?? blob
    },
    delete: (key) => transact('readwrite', (store) => settled(store.delete(key))),
    list: () =>
      transact('readonly', async (store) => {
        const [keys, blobs] = await Promise.all([
          settled(store.getAllKeys()),
          settled<Blob[]>(store.getAll()),
        ])
        return blobs.map((blob, i) => ({ key: String(keys[i]), bytes: blob.size }))
      }),
  }
}

export const browser: Platform = {
  cores: () => navigator.hardwareConcurrency,
  gigabytes: () => (navigator as { deviceMemory?: number }).deviceMemory ?? 4,
  environment: () => undefined,
  abortController: () => new AbortController(),
  spawn(onCrash) {
    // Bundlers recognise a worker by this very form.
    const worker = new Worker(new URL('../assets/worker.js', import.meta.url), { type: 'module' })
    worker.onerror = (event) => onCrash(event.message ?? 'its script could not be loaded')
    return {
      post: (message) => worker.postMessage(message),
      listen: (receive) => worker.addEventListener('message', (event) => receive(event.data)),
      hold() {},
      terminate: () => worker.terminate(),
    }
  },
  parent: () => ({
    post: (message) => self.postMessage(message),
    listen: (receive) => self.addEventListener('message', (event) => receive(event.data)),
  }),
  resolve: (address) => new URL(address, globalThis.document?.baseURI ?? location.href).href,
  async read(content) {
    const blob = typeof content === 'string' ? await fetchBlob(content) : content
    return new Uint8Array(await blob.arrayBuffer())
  },
  readNow(url) {
    const request = new XMLHttpRequest()
    request.open('GET', url, false)
    request.responseType = 'arraybuffer'
    request.send()
    if (request.status !== 200) throw new Error(`${url} answered with status ${request.status}`)
    return new Uint8Array(request.response)
  },
  cache: indexedDbCache,
  localModelFile: () => undefined,
  packageFile: () => undefined,
}
