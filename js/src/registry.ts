/** Pipelines to and from plain data. */
import { getStageSpec } from './catalogue.js'
import type { StageDescriptor } from './descriptor.js'
import { ConfigError, refuseUnknown } from './errors.js'
import { STAGE_CLASSES } from './generated/stages.js'
import { Pipeline } from './pipeline.js'
import type { ColumnKinds, Wiring } from './spec.js'
import { BuiltInStage, type Stage } from './stage.js'

/** What ScaleDP-TS's builder exports. */
export interface PipelineExport {
  version?: number
  stages: readonly StageDescriptor[]
}

const KEYS = ['type', 'options', 'id', 'enabled', 'when', 'barrier', 'runtime']

const isObject = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** An unknown `type` is reported, with the nearest name, when its pipeline is checked or run. */
export function createStage(descriptor: StageDescriptor): BuiltInStage {
  if (typeof descriptor?.type !== 'string' || !isObject(descriptor.options ?? {})) {
    throw new ConfigError('A stage is written {"type": "...", "options": {...}}.')
  }
  refuseUnknown(descriptor, KEYS, 'descriptor key')
  const { type, options = {} } = descriptor
  const Class = STAGE_CLASSES.get(getStageSpec(type)?.name ?? '')
  return BuiltInStage.foreign(Class ? new Class(options) : new BuiltInStage(type, options))
}

export function pipelineFromDescriptors(
  given: readonly StageDescriptor[] | PipelineExport,
): Pipeline {
  const { version = 1, stages } = (isObject(given) ? given : { stages: given }) as PipelineExport
  if (version !== 1)
    throw new ConfigError(`This pipeline is of version ${version}, and only 1 is known.`)
  if (!Array.isArray(stages)) {
    throw new ConfigError('A pipeline is a list of stages, like [{"type": "PdfToImage"}].')
  }
  return new Pipeline(
    stages.map((descriptor: StageDescriptor) => {
      const stage = createStage(descriptor)
      const { type: _type, options: _options, ...settings } = descriptor
      return { ...settings, stage }
    }),
  )
}

/** Each stage's problem, if it has one, and otherwise the descriptors spelled out by the core. */
export async function checkPipeline(
  descriptors: readonly StageDescriptor[] | PipelineExport,
  columns?: ColumnKinds,
): Promise<Wiring> {
  return pipelineFromDescriptors(descriptors).check(columns)
}

/** With the defaults filled in, and without secrets. */
export function describeStage(stage: BuiltInStage | Stage): StageDescriptor {
  const options: Record<string, unknown> = { ...stage.params }
  const spec = stage instanceof BuiltInStage ? getStageSpec(stage.name) : undefined
  for (const { name, secret, default: fallback } of spec?.params ?? []) {
    if (options[name] === undefined && fallback.typescript !== null) {
      options[name] = structuredClone(fallback.typescript)
    }
    if (secret) delete options[name]
  }
  return { type: stage.name, options }
}

export function describePipeline(pipeline: Pipeline): StageDescriptor[] {
  return pipeline.entries.map(({ stage, ...settings }) => ({
    ...describeStage(stage),
    ...settings,
  }))
}
