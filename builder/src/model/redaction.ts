/** A redacting pipeline runs in two halves, with a person's review between them. */
import { ConfigError, type NerOutput, type Row, type StageDescriptor } from 'octavo'
import { type Column, columnsAfter, inputsOf, option, outputOf, withOptions } from './columns.ts'
import { type Layer, type Mark, scaleBetween } from './marks.ts'

export interface ReviewedPage {
  row: Row
  layers: Layer[]
  /** What the person added, in the frame of the stage's picture. */
  drawn: Mark[]
}

const DRAWN = '(drawn)'
const SPARED = '(spared)'

/** The position of the stage before which a run pauses, or -1. */
export function redactionIndex(stages: readonly StageDescriptor[]): number {
  return stages.findIndex(({ type, enabled }) => type === 'Redact' && enabled !== false)
}

/** The stage's picture and text, and the columns whose every mark it would remove. */
export function redactionInputs(stages: readonly StageDescriptor[]) {
  const index = redactionIndex(stages)
  const stage = stages[index] as StageDescriptor
  const columns = columnsAfter(stages.slice(0, index))
  const named = (names: unknown[]): Column[] =>
    [...new Set(names)].flatMap((name) => columns.find((it) => it.name === name) ?? [])
  const [picture, text, ...hits] = inputsOf(stage)
  return {
    picture: named([picture])[0],
    text: named([text])[0],
    hits: named([...hits, option(stage, 'boxesCol')]),
    kept: named([option(stage, 'keepCol')]),
  }
}

/** The second half, and its input: a row for each page, which holds only what was approved. */
export function redactionJob(
  stages: readonly StageDescriptor[],
  file: File,
  pages: ReviewedPage[],
  spared: ReadonlySet<Mark>,
): { stages: StageDescriptor[]; rows: Row[] } {
  const index = redactionIndex(stages)
  const { picture, text, hits, kept } = redactionInputs(stages)
  const renderer = stages
    .slice(0, index)
    .findLast((it) => it.enabled !== false && outputOf(it) === picture?.name)
  // Boxes that arrive in rows are taken to be in the picture's pixels already.
  const inFrame = (column: Column): boolean => !!picture && scaleBetween(column, picture) === 1
  if (
    !text ||
    !renderer ||
    inputsOf(renderer)[0] !== 'content' ||
    ![text, ...hits, ...kept].every(inFrame)
  ) {
    throw new ConfigError(
      'To be reviewed, Redact must read the picture as it comes from the file, and text and boxes ' +
        'of the same resolution.',
    )
  }

  const regions = (marks: Mark[]) => ({
    ...{ path: file.name, type: 'review', exception: '' },
    bboxes: marks.flatMap(({ boxes }) => boxes),
  })
  const rows = pages.map(({ row, layers, drawn }) => {
    const marksIn = (columns: Column[]): Mark[] =>
      layers
        .filter((it) => columns.some(({ name }) => name === it.column.name))
        .flatMap((it) => it.marks)
    const approved = hits.map((column) => {
      const marks = marksIn([column])
      const list = column.kind === 'NerOutput' ? 'entities' : 'bboxes'
      const value = row[column.name] as Record<typeof list, unknown[]> | undefined
      const ticked = value?.[list].filter((_, i) => !spared.has(marks[i] as Mark))
      const json: Partial<NerOutput> = column.kind === 'NerOutput' ? { json: '' } : {}
      return [column.name, value && { ...value, [list]: ticked, ...json }]
    })
    const pageCol = String(option(renderer, 'pageCol'))
    return {
      ...{ path: file.name, content: file, [pageCol]: row[pageCol], [text.name]: row[text.name] },
      ...Object.fromEntries(approved),
      [DRAWN]: regions(drawn),
      [SPARED]: regions([...marksIn(hits).filter((mark) => spared.has(mark)), ...marksIn(kept)]),
    }
  })
  const redact = withOptions(stages[index] as StageDescriptor, {
    inputCol: undefined,
    inputCols: [picture?.name, text.name, ...hits.map(({ name }) => name)],
    boxesCol: DRAWN,
    keepCol: SPARED,
  })
  return { stages: [renderer, redact, ...stages.slice(index + 1)], rows }
}
