import { STAGE_SPECS } from './generated/catalogue.js'
import type { StageSpec } from './spec.js'

/** By name or alias. */
export function getStageSpec(type: string): StageSpec | undefined {
  return STAGE_SPECS.find(({ name, aliases }) => name === type || aliases.includes(type))
}
