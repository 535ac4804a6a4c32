export { getStageSpec } from './catalogue.js'
export * from './code.js'
export {
  type Config,
  configure,
  type ExecutionProvider,
  getConfig,
  type ModelProgress,
  resetConfig,
} from './config.js'
export * from './descriptor.js'
export { renderInto } from './display/dom.js'
export * from './display/entities.js'
export * from './display/pages.js'
export { ConfigError, OctavoError, OctavoError as ScaleDpError } from './errors.js'
export type { ImageData, PipelineEvent, Progress, RunOptions, Unit } from './events.js'
export * from './generated/catalogue.js'
export * from './generated/schemas.js'
export * from './generated/stages.js'
export * from './models/cache.js'
export { Pipeline, type PipelineEntry } from './pipeline.js'
export * from './registry.js'
export * from './row.js'
export * from './spec.js'
export * from './stage.js'
