/** What each stage reads and writes. Whether that is sound is for the core's check to say. */
import { getStageSpec, type Kind, type StageDescriptor } from 'octavo'

/** The coordinates of a column's pixels or boxes. */
export interface Frame {
  /** The column of the picture that it lies on; "" for the page itself. */
  picture: string
  /** 0 if unknown. */
  dpi: number
}

export interface Column extends Frame {
  name: string
  kind: Kind | null
  /** The type of the stage that writes it; "" for a column of the input. */
  writer: string
}

const FILE: Column = { name: 'content', kind: 'bytes', writer: '', picture: '', dpi: 0 }

/** As given, or else the default. */
export function option({ type, options }: StageDescriptor, name: string): unknown {
  if (options?.[name] !== undefined) return options[name]
  return getStageSpec(type)?.params.find((param) => param.name === name)?.default.typescript
}

export function withOptions(
  stage: StageDescriptor,
  changes: Record<string, unknown>,
): StageDescriptor {
  const defaults = { type: stage.type }
  const differs = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(option(defaults, name))
  const options = Object.entries({ ...stage.options, ...changes }).filter(differs)
  return { ...stage, options: Object.fromEntries(options) }
}

export function readsSeveral({ type }: StageDescriptor): boolean {
  return option({ type }, 'inputCols') !== undefined
}

export function inputsOf(stage: StageDescriptor): string[] {
  const first = option(stage, 'inputCol')
  if (!readsSeveral(stage)) return typeof first === 'string' ? [first] : []
  const names = [option(stage, 'inputCols')].flat().filter((name) => typeof name === 'string')
  const unset = stage.options?.inputCols === undefined
  return typeof first === 'string' && unset ? names.with(0, first) : names
}

export function withInputs(stage: StageDescriptor, names: string[]): StageDescriptor {
  if (!readsSeveral(stage)) return withOptions(stage, { inputCol: names[0] })
  return withOptions(stage, { inputCol: undefined, inputCols: names })
}

export function outputOf(stage: StageDescriptor): string {
  const name = option(stage, 'outputCol')
  return typeof name === 'string' ? name : ''
}

/** The kinds that the input at a position may have. */
export function kindsAt({ type }: StageDescriptor, position: number): Kind[] {
  const inputs = getStageSpec(type)?.inputs ?? []
  return (inputs[position] ?? inputs.at(-1))?.kinds ?? []
}

export function suits(column: Column, kinds: Kind[]): boolean {
  return kinds.length === 0 || column.kind === null || kinds.includes(column.kind)
}

/** Every column that the stages write, from the earliest to the latest. */
export function columnsAfter(stages: readonly StageDescriptor[]): Column[] {
  const columns = new Map([[FILE.name, FILE]])
  for (const stage of stages) {
    const spec = getStageSpec(stage.type)
    if (!spec || stage.enabled === false) continue
    const inputs = inputsOf(stage).map((name) => columns.get(name))
    const { picture, dpi: inherited } = inputs[0] ?? FILE
    const dpis = { page: Number(option(stage, 'resolution')), points: 72 }
    const dpi = spec.frame === 'page' || spec.frame === 'points' ? dpis[spec.frame] : inherited
    const write = (name: unknown, kind: Kind | null, frame: Frame): void => {
      if (typeof name !== 'string' || name === '') return
      columns.delete(name)
      columns.set(name, { name, kind, writer: spec.name, ...frame })
    }
    for (const { name, writes } of spec.params) {
      if (writes) write(option(stage, name), writes, { picture, dpi })
    }
    const name = outputOf(stage)
    const frame = spec.frame === 'own' ? { picture: name, dpi: 0 } : { picture, dpi }
    write(name, spec.output ?? inputs.at(-1)?.kind ?? null, frame)
  }
  return [...columns.values()]
}
