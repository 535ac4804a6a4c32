import type { Box, DetectorOutput, Document, Image, NerOutput } from '../generated/schemas.js'
import { element, FONT, failure, MONOSPACE, svgElement, table } from './dom.js'
import { colorForGroup } from './entities.js'

/** `width` is in CSS pixels. By default the picture shrinks to fit. */
export function showImage(image: Image, { width }: { width?: number } = {}): HTMLElement {
  const failed = failure(image)
  if (failed) return failed
  if (!image.data?.length) return element('p', FONT, ['This Image was returned without its data.'])
  const picture = element('img', 'display:block;max-width:100%;height:auto')
  picture.alt = image.path
  picture.width = width ?? image.width
  picture.height = Math.round((picture.width * image.height) / image.width)
  picture.src = URL.createObjectURL(new Blob([image.data]))
  picture.onload = picture.onerror = () => URL.revokeObjectURL(picture.src)
  return picture
}

export function showText(document: Document): HTMLElement {
  return failure(document) ?? element('pre', `${MONOSPACE};overflow:auto`, [document.text])
}

/** Binary fields show as their size. */
export function showJson(value: unknown): HTMLElement {
  const brief = (_: string, field: unknown): unknown =>
    field instanceof Uint8Array ? `<${field.length} bytes>` : field
  const text = JSON.stringify(value, brief, 2) ?? ''
  return failure(value) ?? element('pre', `${MONOSPACE};overflow:auto`, [text])
}

/** A table of boxes, under a field that searches their text. */
export function showBoxes(output: Document | DetectorOutput): HTMLElement {
  const failed = failure(output)
  if (failed) return failed
  const { bboxes } = output
  const listing = table(
    ['Text', 'Score', 'X', 'Y', 'Width', 'Height', 'Angle'],
    bboxes.map((it) => [
      it.text,
      it.score.toFixed(3),
      it.x,
      it.y,
      it.width,
      it.height,
      it.angle.toFixed(1),
    ]),
  )
  const search = element('input', FONT)
  search.type = 'search'
  search.placeholder = search.ariaLabel = 'Search the boxes'
  search.oninput = () => {
    const wanted = search.value.toLowerCase()
    Array.from(listing.tBodies[0]?.rows ?? []).forEach((row, i) => {
      row.hidden = !bboxes[i]?.text.toLowerCase().includes(wanted)
    })
  }
  return element('div', '', [search, listing])
}

/** The picture, with the boxes of the given columns over it in SVG. Entities take their colour. */
export function boxOverlay(
  image: Image,
  ...columns: (Document | DetectorOutput | NerOutput | readonly Box[])[]
): HTMLElement {
  const failed = failure(image, ...columns)
  if (failed) return failed
  const svg = svgElement('svg', { viewBox: `0 0 ${image.width} ${image.height}` })
  svg.style.cssText = 'position:absolute;inset:0;width:100%;height:100%'
  const draw = ({ x, y, width, height, angle }: Box, color: string, label: string): void => {
    const rect = svgElement('rect', {
      ...{ x, y, width, height, stroke: color, fill: color },
      transform: `rotate(${angle} ${x + width / 2} ${y + height / 2})`,
      'fill-opacity': 0.12,
      'vector-effect': 'non-scaling-stroke',
    })
    rect.appendChild(svgElement('title', {})).append(label)
    svg.append(rect)
  }
  for (const column of columns) {
    if ('entities' in column) {
      for (const { entity_group: group, word, boxes } of column.entities) {
        for (const box of boxes) draw(box, colorForGroup(group), `${group}: ${word}`)
      }
    } else {
      for (const box of 'bboxes' in column ? column.bboxes : column) draw(box, '#2563eb', box.text)
    }
  }
  return element('div', 'position:relative;width:fit-content;height:fit-content', [
    showImage(image),
    svg,
  ])
}
