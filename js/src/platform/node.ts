import { messageOf, OctavoError } from '../errors.js'
import { fetchBlob } from './fetch.js'
import type { Cache, Content, Platform } from './platform.js'

/** Modules come from `getBuiltinModule`, because bundlers would try to follow an `import`. */
export function node(): Platform {
  const fs = process.getBuiltinModule('node:fs')
  const os = process.getBuiltinModule('node:os')
  const { dirname, extname, join } = process.getBuiltinModule('node:path')
  const { fileURLToPath, pathToFileURL } = process.getBuiltinModule('node:url')
  const { createRequire } = process.getBuiltinModule('node:module')
  const threads = process.getBuiltinModule('node:worker_threads')

  const environment = (name: string): string | undefined => process.env[name] || undefined
  const caches = (): string => environment('XDG_CACHE_HOME') ?? join(os.homedir(), '.cache')
  const stat = (path: string) => fs.statSync(path, { throwIfNoEntry: false })
  const fileUrl = (path: string): string | undefined =>
    stat(path)?.isFile() ? pathToFileURL(path).href : undefined

  function cache(name: string): Cache {
    const folder = join(caches(), 'octavo', 'node', encodeURIComponent(name))
    const pathOf = (key: string): string => join(folder, encodeURIComponent(key))
    return {
      get: async (key) => fileUrl(pathOf(key)),
      async put(key, blob) {
        const partial = join(folder, `.${crypto.randomUUID()}`)
        await fs.promises.mkdir(folder, { recursive: true })
        try {
          await fs.promises.writeFile(partial, new Uint8Array(await blob.arrayBuffer()))
          await fs.promises.rename(partial, pathOf(key))
        } finally {
          await fs.promises.rm(partial, { force: true })
        }
        return pathToFileURL(pathOf(key)).href
      },
      delete: (key) => fs.promises.rm(pathOf(key), { force: true }),
      list: async () =>
        (stat(folder) ? fs.readdirSync(folder) : [])
          .filter((file) => !file.startsWith('.'))
          .map((file) => ({
            key: decodeURIComponent(file),
            bytes: fs.statSync(join(folder, file)).size,
          })),
    }
  }

  /** What other programs, Octavo's native build among them, have downloaded from the hub. */
  function hubCacheFile(model: string, file: string): Content | null | undefined {
    const home = environment('HF_HOME') ?? join(caches(), 'huggingface')
    const hub = environment('HF_HUB_CACHE') ?? join(home, 'hub')
    const folder = join(hub, `models--${model.replace('/', '--')}`)
    if (!stat(join(folder, 'refs', 'main'))) return undefined
    const commit = fs.readFileSync(join(folder, 'refs', 'main'), 'utf8').trim()
    if (stat(join(folder, '.no_exist', commit, file))) return null
    return fileUrl(join(folder, 'snapshots', commit, file))
  }

  return {
    cores: os.availableParallelism,
    gigabytes: () => os.totalmem() / 2 ** 30,
    environment,
    abortController() {
      const controller = new AbortController()
      process.getBuiltinModule('node:events').setMaxListeners(0, controller.signal)
      return controller
    },
    spawn(onCrash) {
      const script = join(dirname(fileURLToPath(import.meta.url)), '..', 'assets', 'worker.js')
      // Flags such as --input-type are the main script's own, and would stop a worker.
      const worker = new threads.Worker(script, { execArgv: [] })
      worker.on('error', (error) => onCrash(messageOf(error)))
      worker.on('exit', (status) => onCrash(`it exited with status ${status}`))
      return {
        post: (message) => worker.postMessage(message),
        listen: (receive) => worker.on('message', receive),
        hold: (held) => (held ? worker.ref() : worker.unref()),
        terminate: () => void worker.terminate(),
      }
    },
    parent: () => ({
      post: (message) => threads.parentPort?.postMessage(message),
      listen: (receive) => threads.parentPort?.on('message', receive),
    }),
    resolve: (address) =>
      /^(https?|file|data|blob):/i.test(address) ? address : pathToFileURL(address).href,
    async read(content) {
      if (typeof content === 'string' && content.startsWith('file:')) {
        const path = fileURLToPath(content)
        const bytes = await fs.promises.readFile(path).catch((error: unknown) => {
          throw new OctavoError(`Cannot read ${path}: ${messageOf(error)}.`)
        })
        return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)
      }
      const blob = typeof content === 'string' ? await fetchBlob(content) : content
      return new Uint8Array(await blob.arrayBuffer())
    },
    readNow: (url) => fs.readFileSync(new URL(url)),
    cache,
    localModelFile(model, file) {
      if (stat(model)?.isFile()) return extname(model) === extname(file) ? fileUrl(model) : null
      const own = environment('OCTAVO_MODELS') ?? join(caches(), 'octavo', 'models')
      const folder = [model, join(own, model)].find(
        (path) => stat(path)?.isDirectory() && fs.readdirSync(path).length > 0,
      )
      return folder ? (fileUrl(join(folder, file)) ?? null) : hubCacheFile(model, file)
    },
    packageFile(specifier) {
      for (const from of [import.meta.url, join(process.cwd(), 'index.js')]) {
        const found = createRequire(from)
          .resolve.paths(specifier)
          ?.map((folder) => fileUrl(join(folder, specifier)))
          .find(Boolean)
        if (found) return found
      }
      return undefined
    },
  }
}
