/** Ties the places on a page to the places in its text. */
import type { Box, DetectorOutput, Document, NerOutput, Row } from 'octavo'
import type { Column, Frame } from './columns.ts'

/** UTF-16 units [start, end) of the Document in `column`. */
export interface Span {
  column: string
  start: number
  end: number
}

/** Something to point at: a word, a detected region or an entity. */
export interface Mark {
  column: Column
  boxes: Box[]
  text: string
  score: number
  /** An entity's group. */
  group?: string
  span?: Span
}

export interface Layer {
  column: Column
  marks: Mark[]
}

/** A run of text within one word and one entity, or none. */
export interface Piece {
  start: number
  end: number
  word?: Mark
  entity?: Mark
}

/** A Document's boxes are in the order of its text, so one scan finds them all. */
function words(column: Column, { text, bboxes }: Document): Mark[] {
  let at = 0
  return bboxes.map((box) => {
    const mark = { column, boxes: [box], text: box.text, score: box.score }
    const word = box.text.trim()
    const start = word ? text.indexOf(word, at) : -1
    if (start < 0) return mark
    at = start + word.length
    return { ...mark, span: { column: column.name, start, end: at } }
  })
}

/** The latest Document column that the entities' offsets count in. */
export function sourceOf(row: Row, columns: Column[], { entities }: NerOutput): string | undefined {
  return columns.findLast(({ name, kind }) => {
    const text = kind === 'Document' ? (row[name] as Document | undefined)?.text : undefined
    return entities.every(({ start, end, word }) => text?.slice(start, end) === word)
  })?.name
}

function marksOf(row: Row, columns: Column[], column: Column): Mark[] | undefined {
  const value = row[column.name]
  if (!value) return undefined
  switch (column.kind) {
    case 'Document':
      return words(column, value as Document)
    case 'DetectorOutput':
      return (value as DetectorOutput).bboxes.map((box) => {
        return { column, boxes: [box], text: box.text, score: box.score }
      })
    case 'NerOutput': {
      const source = sourceOf(row, columns, value as NerOutput)
      return (value as NerOutput).entities.map(
        ({ boxes, word, score, entity_group, start, end }) => ({
          ...{ column, boxes, text: word, score, group: entity_group },
          ...(source !== undefined && { span: { column: source, start, end } }),
        }),
      )
    }
    default:
      return undefined
  }
}

export function layersOf(row: Row, columns: Column[]): Layer[] {
  return columns.flatMap((column) => {
    const marks = marksOf(row, columns, column)
    return marks ? [{ column, marks }] : []
  })
}

/** What brings boxes of one frame into another; undefined if they lie on different pictures. */
export function scaleBetween(from: Frame, to: Frame): number | undefined {
  if (from.picture !== to.picture) return undefined
  return from.dpi > 0 && to.dpi > 0 ? to.dpi / from.dpi : 1
}

export function overlap(one: Span | undefined, other: Span | undefined): boolean {
  if (!one || !other) return false
  return one.column === other.column && one.start < other.end && other.start < one.end
}

/** Cuts a Document's text at its marks' edges. Of two entities, the higher score shows. */
export function piecesOf(column: string, text: string, layers: Layer[]): Piece[] {
  const wordAt = new Array<Mark | undefined>(text.length)
  const entityAt = new Array<Mark | undefined>(text.length)
  for (const mark of layers.flatMap(({ marks }) => marks).sort((a, b) => a.score - b.score)) {
    if (mark.span?.column !== column) continue
    const owners = mark.group === undefined ? wordAt : entityAt
    owners.fill(mark, mark.span.start, mark.span.end)
  }
  const pieces: Piece[] = []
  for (let at = 0; at < text.length; at++) {
    const [last, word, entity] = [pieces.at(-1), wordAt[at], entityAt[at]]
    if (last && last.word === word && last.entity === entity) last.end = at + 1
    else pieces.push({ start: at, end: at + 1, word, entity })
  }
  return pieces
}
