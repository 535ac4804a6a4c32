/** Automatic wiring: edits to a pipeline that keep its stages connected. */
import { getStageSpec, type StageDescriptor } from 'octavo'
import {
  type Column,
  columnsAfter,
  inputsOf,
  kindsAt,
  outputOf,
  suits,
  withInputs,
  withOptions,
} from './columns.ts'

type Stages = readonly StageDescriptor[]

/** A picture with boxes drawn on it is for people to look at, and no stage's natural input. */
export const isDrawing = ({ writer }: Column): boolean => writer === 'ImageDrawBoxes'

/** Gives each input that is not to `keep` the latest column of its kind, if there is one. */
function connect(
  stage: StageDescriptor,
  columns: Column[],
  keep: (name: string, position: number) => boolean,
): StageDescriptor {
  const given = inputsOf(stage)
  const names = [...given]
  const taken = new Set(given.filter(keep))
  // From the last, so that two inputs of one kind come in the order in which they were written.
  for (const [position, name] of [...given.entries()].reverse()) {
    if (keep(name, position)) continue
    const kinds = kindsAt(stage, position)
    const latest = columns.findLast(
      (it) => suits(it, kinds) && !isDrawing(it) && !taken.has(it.name),
    )
    if (!latest) continue
    names[position] = latest.name
    taken.add(latest.name)
  }
  return names.every((name, i) => name === given[i]) ? stage : withInputs(stage, names)
}

/** Reconnects the inputs that nothing writes any longer. */
export function mended(stages: Stages): StageDescriptor[] {
  const result: StageDescriptor[] = []
  for (const stage of stages) {
    const columns = columnsAfter(result)
    const isWritten = (name: string, position: number): boolean =>
      name.includes('.') ||
      columns.some((it) => it.name === name && suits(it, kindsAt(stage, position)))
    result.push(stage.enabled === false ? stage : connect(stage, columns, isWritten))
  }
  return result
}

/** Last; but first if it opens the file, and no other stage does. */
export function placeFor(stages: Stages, type: string): number {
  const opensFile = (stage: StageDescriptor): boolean => kindsAt(stage, 0).includes('bytes')
  return opensFile({ type }) && !stages.some(opensFile) ? 0 : stages.length
}

/** With a new stage that reads the latest columns, and overwrites none but its own input. */
export function inserted(stages: Stages, type: string, place: number): StageDescriptor[] {
  const columns = columnsAfter(stages.slice(0, place))
  let added = connect({ type }, columns, () => false)
  const inputs = inputsOf(added)
  const usual = outputOf(added)
  const isTaken = (name: string): boolean =>
    !inputs.includes(name) && columns.some((it) => it.name === name)
  let output = usual
  for (let n = 2; isTaken(output); n++) output = `${usual}_${n}`
  added = withOptions(added, { outputCol: output })

  const sparing = (stage: StageDescriptor): StageDescriptor =>
    stage.options?.keepInputData === false && inputsOf(stage).some((it) => inputs.includes(it))
      ? withOptions(stage, { keepInputData: undefined })
      : stage
  return [...stages.slice(0, place).map(sparing), added, ...stages.slice(place)]
}

/** With a stage's output under a new name, which its readers follow. */
export function renamed(stages: Stages, index: number, name: string): StageDescriptor[] {
  const old = outputOf(stages[index] as StageDescriptor)
  let live = true
  return stages.map((stage, i) => {
    if (i === index) return withOptions(stage, { outputCol: name })
    if (i < index || !live) return stage
    live = outputOf(stage) !== old
    const optional = (getStageSpec(stage.type)?.params ?? [])
      .filter((param) => param.reads.length > 0 && stage.options?.[param.name] === old)
      .map((param) => [param.name, name])
    const inputs = inputsOf(stage).map((input) => (input === old ? name : input))
    return withOptions(withInputs(stage, inputs), Object.fromEntries(optional))
  })
}
