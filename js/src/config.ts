import { ConfigError, refuseUnknown } from './errors.js'

export interface ModelProgress {
  repo: string
  file: string
  loaded: number
  /** 0 if the host does not say. */
  total: number
  phase: 'downloading' | 'ready'
}

export type ExecutionProvider = 'webgpu' | 'wasm'

export interface Config {
  /** The Hugging Face hub, or any web folder that holds models as OWNER/NAME/FILE. */
  modelHost: string
  /** `remoteHost` is a mirror that stands in for the hub. */
  hf: { remoteHost?: string }
  /** Where downloads are kept. In Node, `indexeddb` means Octavo's cache folder. */
  cache: 'indexeddb' | 'none'
  cacheDbName: string
  /** The bearer token for a private repository. */
  auth: ((repo: string) => string | undefined | Promise<string | undefined>) | undefined
  onProgress: ((progress: ModelProgress) => void) | undefined
  /** With both, a model moves to the GPU if it proves to be faster there, with the same results. */
  executionProviders: ExecutionProvider[]
  /** Workers, each of one thread and with its own copy of the models. 0 suits the device. */
  numThreads: number
  /** How long one stage may spend on one page, downloads apart, before the page is given up. */
  timeLimitMs: number
  /** `dataUrl` is a web folder with LANG.traineddata, in place of the package's `eng` and `osd`. */
  tesseract: { dataUrl?: string }
}

export const HUB = 'https://huggingface.co'

const DEFAULTS: Config = {
  modelHost: HUB,
  hf: {},
  cache: 'indexeddb',
  cacheDbName: 'octavo-models',
  auth: undefined,
  onProgress: undefined,
  executionProviders: ['webgpu', 'wasm'],
  numThreads: 0,
  timeLimitMs: 300_000,
  tesseract: {},
}

let current = DEFAULTS

/** Changes settings for the runs that start afterwards. Nested groups merge by key. */
export function configure(changes: Partial<Config>): Readonly<Config> {
  refuseUnknown(changes, Object.keys(DEFAULTS), 'setting')
  const next: Config = {
    ...current,
    ...changes,
    hf: { ...current.hf, ...changes.hf },
    tesseract: { ...current.tesseract, ...changes.tesseract },
  }
  refuseUnknown(next.hf, ['remoteHost'], 'hf setting')
  refuseUnknown(next.tesseract, ['dataUrl'], 'tesseract setting')
  check(next)
  current = next
  return current
}

export function getConfig(): Readonly<Config> {
  return current
}

export function resetConfig(): void {
  current = DEFAULTS
}

function check(config: Config): void {
  const demand = (holds: boolean, key: keyof Config, expected: string): void => {
    if (!holds) throw new ConfigError(`The setting ${key} must be ${expected}.`)
  }
  const { modelHost, cache, executionProviders: providers, numThreads, timeLimitMs } = config
  demand(typeof modelHost === 'string' && modelHost !== '', 'modelHost', 'a URL')
  demand(cache === 'indexeddb' || cache === 'none', 'cache', '"indexeddb" or "none"')
  demand(
    providers?.length > 0 && providers.every((name) => name === 'wasm' || name === 'webgpu'),
    'executionProviders',
    'a list of "webgpu", "wasm" or both',
  )
  demand(Number.isInteger(numThreads) && numThreads >= 0, 'numThreads', 'a whole number from 0')
  demand(timeLimitMs > 0, 'timeLimitMs', 'above 0')
}
