import { type Document, type Entity, GROUP_HUES, type NerOutput } from '../generated/schemas.js'
import { element, FONT, failure, table } from './dom.js'

export interface EntityOptions {
  /** The groups to show; all if empty. */
  whiteList?: readonly string[]
}

/** The CSS colour in which `ImageDrawBoxes` draws the group. It needs no worker. */
export function colorForGroup(group: string): string {
  let hash = 0
  for (let i = 0; i < group.length; i++) hash = (Math.imul(hash, 31) + group.charCodeAt(i)) | 0
  const own = GROUP_HUES.get(group.toLowerCase().replace(/[ -]/g, '_'))
  return `hsl(${own ?? Math.abs(hash % 360)}, 70%, 45%)`
}

function chosen(ner: NerOutput, { whiteList = [] }: EntityOptions): Entity[] {
  return ner.entities.filter(
    (entity) => !whiteList.length || whiteList.includes(entity.entity_group),
  )
}

/** A table of the first `limit` entities (20 by default; 0 shows all). */
export function showNer(
  ner: NerOutput,
  options: EntityOptions & { limit?: number } = {},
): HTMLElement {
  const failed = failure(ner)
  if (failed) return failed
  const entities = chosen(ner, options)
  const shown = entities.slice(0, (options.limit ?? 20) || undefined)
  const made = table(
    ['Group', 'Text', 'Score', 'Start', 'End'],
    shown.map((it) => [it.entity_group, it.word, it.score.toFixed(3), it.start, it.end]),
  )
  if (shown.length < entities.length) {
    made.createCaption().append(`The first ${shown.length} of ${entities.length} entities`)
  }
  return made
}

/** The whole text, with its entities marked. Of two that overlap, the higher score shows. */
export function visualizeNer(
  document: Document,
  ner: NerOutput,
  options: EntityOptions = {},
): HTMLElement {
  const failed = failure(document, ner)
  if (failed) return failed
  const { text } = document
  const taken = new Uint8Array(text.length)
  const marked: Entity[] = []
  for (const entity of chosen(ner, options).sort((a, b) => b.score - a.score)) {
    if (taken.subarray(entity.start, entity.end).includes(1)) continue
    taken.fill(1, entity.start, entity.end)
    marked.push(entity)
  }

  const view = element('div', `${FONT};white-space:pre-wrap`)
  let at = 0
  for (const { start, end, entity_group, score } of marked.sort((a, b) => a.start - b.start)) {
    const dark = `oklch(from ${colorForGroup(entity_group)} 0.5 c h)`
    const style = `color:#fff;border-radius:3px;padding:0 2px;background:${dark}`
    const mark = element('mark', style, [text.slice(start, end)])
    mark.title = `${entity_group} ${score.toFixed(2)}`
    view.append(text.slice(at, start), mark)
    at = end
  }
  view.append(text.slice(at))
  return view
}
