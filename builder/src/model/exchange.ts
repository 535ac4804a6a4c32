/** Pipelines that come from or go to someone else: files, and links. */
import {
  ConfigError,
  getStageSpec,
  pipelineFromDescriptors,
  STAGE_SPECS,
  type StageDescriptor,
} from 'octavo'
import { option } from './columns.ts'
import { findPreset, type Preset } from './presets.ts'

/** Far above any real pipeline, and low enough to check at once. */
const MAX_STAGES = 200
export const MAX_PIPELINE_BYTES = 1_000_000

export interface Imported {
  stages: StageDescriptor[]
  /** The saved pipelines in an export of ScaleDP-TS's builder. */
  saved: Preset[]
}

/** Only the shape is checked. Other problems are shown on their stages, where they can be fixed. */
export function readStages(given: unknown): StageDescriptor[] {
  const stages = (Array.isArray(given) ? given : (given as Imported | null)?.stages) as unknown[]
  if (stages?.length > MAX_STAGES) {
    throw new ConfigError(`The builder takes up to ${MAX_STAGES} stages, not ${stages.length}.`)
  }
  pipelineFromDescriptors(given as StageDescriptor[])
  return stages as StageDescriptor[]
}

export function readPipeline(text: string): Imported {
  if (text.length > MAX_PIPELINE_BYTES)
    throw new ConfigError('That is over 1 MB: too long for a pipeline.')
  let given: { presets?: Partial<Preset>[] }
  try {
    given = JSON.parse(text)
  } catch (error) {
    throw new ConfigError(`That is not JSON. ${(error as Error).message}.`)
  }
  const stages = readStages(given)
  const saved = (Array.isArray(given.presets) ? given.presets : []).map((preset) => {
    const name = typeof preset?.name === 'string' && preset.name ? preset.name : 'Imported'
    return { id: name, name, stages: readStages(preset?.stages) }
  })
  return { stages, saved }
}

/** By name alone, so that a stage whose type is misspelt keeps no key either. */
const SECRETS = new Set(
  STAGE_SPECS.flatMap(({ params }) =>
    params.filter(({ secret }) => secret).map(({ name }) => name),
  ),
)

export function withoutSecrets(stages: readonly StageDescriptor[]): StageDescriptor[] {
  return stages.map((stage) => {
    const options = Object.entries(stage.options ?? {}).filter(([name]) => !SECRETS.has(name))
    return { ...stage, options: Object.fromEntries(options) }
  })
}

/** The pipeline goes in the fragment, which browsers do not send to the site's server. */
export function shareLink(stages: readonly StageDescriptor[], page: string): string {
  const bytes = new TextEncoder().encode(JSON.stringify(withoutSecrets(stages)))
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
  const { origin, pathname } = new URL(page)
  return `${origin}${pathname}#p=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`
}

/** Reads ScaleDP-TS's links too, which have `p` or `preset` in the query. */
export function readLink(link: string): Preset | undefined {
  const { hash, search } = new URL(link)
  const values = new URLSearchParams(`${hash.slice(1)}&${search.slice(1)}`)
  const [encoded, id] = [values.get('p'), values.get('preset')]
  if (encoded !== null) {
    // With a stranger's key, the visitor's document would reach the stranger's account.
    const stages = withoutSecrets(readPipeline(decoded(encoded)).stages)
    return { id: '', name: 'From a link', stages }
  }
  if (id === null) return undefined
  const preset = findPreset(id)
  if (!preset) throw new ConfigError(`There is no built-in pipeline "${id}".`)
  return preset
}

function decoded(base64url: string): string {
  try {
    const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'))
    return new TextDecoder().decode(Uint8Array.from(binary, (letter) => letter.charCodeAt(0)))
  } catch {
    throw new ConfigError('It is damaged, or was cut short.')
  }
}

/**
 * Everything outside the site that running the stages might contact, other than the model host:
 * the origin of each option that reads as a web address, and each stage that takes a key.
 */
export function outsiders(stages: readonly StageDescriptor[], page: string): string[] {
  const found = new Set<string>()
  for (const stage of stages) {
    const params = getStageSpec(stage.type)?.params ?? []
    const origins = params
      .flatMap(({ name }) => option(stage, name))
      .filter((value): value is string => typeof value === 'string' && URL.canParse(value, page))
      // Without a base too: "http:host" is a path beside an http page, and a host by itself.
      .flatMap((text) => [new URL(text, page), ...(URL.canParse(text) ? [new URL(text)] : [])])
      .filter(({ protocol }) => /^(http|ws)s?:$/.test(protocol))
      .map(({ origin }) => origin)
      .filter((origin) => origin !== new URL(page).origin)
    for (const origin of origins) found.add(origin)
    if (origins.length === 0 && params.some(({ secret }) => secret)) {
      found.add(`the service behind ${stage.type}`)
    }
  }
  return [...found]
}
