import { getConfig } from '../config.js'
import { platform } from '../platform/platform.js'

export interface CachedFile {
  /** Where it came from. */
  url: string
  bytes: number
}

/** The model files that have been downloaded and kept. */
export async function cachedFiles(): Promise<CachedFile[]> {
  const entries = await platform.cache(getConfig().cacheDbName).list()
  return entries.filter(({ bytes }) => bytes > 0).map(({ key, bytes }) => ({ url: key, bytes }))
}

/** Deletes the cached files of one model, given by repository or URL, or else of all. */
export async function evictModels(model?: string): Promise<void> {
  const cache = platform.cache(getConfig().cacheDbName)
  for (const { key } of await cache.list()) {
    if (model === undefined || key === model || key.includes(`/${model}/`)) await cache.delete(key)
  }
}
