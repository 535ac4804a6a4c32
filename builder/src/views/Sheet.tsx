/** A page's picture, with its marks over it. */
import { useSignal } from '@preact/signals'
import { type Box, colorForGroup, type Image } from 'octavo'
import { useEffect, useRef } from 'preact/hooks'
import type { Frame } from '../model/columns.ts'
import { type Layer, type Mark, scaleBetween } from '../model/marks.ts'
import { draw, drawnHere, foundHere, review, spared, toggle } from '../state/review.ts'
import { pointed } from '../state/run.ts'

/** In CSS pixels. A shorter drag is a click. */
const LEAST_DRAG = 5

export const toneOf = ({ group }: Mark) =>
  group === undefined ? undefined : { '--tone': colorForGroup(group) }

/** What makes an element stand for a mark, to a mouse or a finger. */
export function pointing(mark: Mark, on: 'page' | 'panel') {
  return {
    onPointerEnter(): void {
      pointed.value = { mark, on }
    },
    onPointerLeave({ pointerType }: PointerEvent): void {
      if (pointerType === 'mouse') pointed.value = undefined
    },
  }
}

function Rectangle({ box: { x, y, width, height, angle } }: { box: Box }) {
  const turn = angle ? `rotate(${angle} ${x + width / 2} ${y + height / 2})` : undefined
  return <rect {...{ x, y, width, height }} transform={turn} />
}

function Shape({ mark, frame, look }: { mark: Mark; frame: Frame; look: string }) {
  const scale = scaleBetween(mark.column, frame)
  if (!scale) return null
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the panels do the same by keyboard.
    <g
      class={look}
      style={toneOf(mark)}
      transform={`scale(${scale})`}
      {...pointing(mark, 'page')}
      onClick={() => review.value && toggle(mark)}
    >
      {mark.boxes.map((box) => (
        <Rectangle box={box} />
      ))}
    </g>
  )
}

/** On its own, so that pointing does not render every box again. */
function Spotlight({ image, frame }: { image: Image; frame: Frame }) {
  const { mark, on } = pointed.value ?? {}
  const tag = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (on === 'panel') tag.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [mark])
  const [box, scale] = [mark?.boxes[0], mark && scaleBetween(mark.column, frame)]
  if (!mark || !box || !scale) return null
  const [x, y] = [((box.x + box.width / 2) * scale) / image.width, (box.y * scale) / image.height]
  return (
    <>
      <svg class="spotlight" viewBox={`0 0 ${image.width} ${image.height}`} aria-hidden="true">
        <Shape mark={mark} frame={frame} look="is-lit" />
      </svg>
      <div ref={tag} class="tag" style={{ '--x': x, '--y': y, ...toneOf(mark) }}>
        {mark.group && <b>{mark.group}</b>}
        <span>{mark.text}</span>
        <i>{mark.score.toFixed(2)}</i>
      </div>
    </>
  )
}

/** Dragging over the sheet draws a box to redact. */
function useDrawing(image: Image) {
  const from = useRef<PointerEvent | undefined>(undefined)
  const box = useSignal<Box | undefined>(undefined)
  const end = (): void => {
    from.current = box.value = undefined
  }
  const handlers = {
    onPointerDown(event: PointerEvent): void {
      if (event.button === 0) from.current = event
    },
    onPointerMove(to: PointerEvent): void {
      const [start, sheet] = [from.current, to.currentTarget as Element]
      if (!start || !to.buttons) return
      if (
        !box.value &&
        Math.hypot(to.clientX - start.clientX, to.clientY - start.clientY) < LEAST_DRAG
      )
        return
      sheet.setPointerCapture(to.pointerId)
      const { left, top, width } = sheet.getBoundingClientRect()
      const span = (ends: number[], origin: number, size: number): [number, number] => {
        const pixels = ends.map((it) =>
          Math.max(0, Math.min(size, ((it - origin) * image.width) / width)),
        )
        const low = Math.floor(Math.min(...pixels))
        return [low, Math.ceil(Math.max(...pixels)) - low]
      }
      const [x, across] = span([start.clientX, to.clientX], left, image.width)
      const [y, down] = span([start.clientY, to.clientY], top, image.height)
      box.value = { text: '', score: 1, x, y, width: across, height: down, angle: 0 }
    },
    onPointerUp(): void {
      if (box.value?.width && box.value.height) draw([box.value])
      end()
    },
    onPointerCancel: end,
    onPointerLeave: end,
  }
  return { box, handlers }
}

interface Props {
  url: string
  image: Image
  frame: Frame
  label: string
  layers: (Layer & { visible: boolean })[]
}

export function Sheet({ url, image, frame, label, layers }: Props) {
  const drawing = useDrawing(image)
  const shapes = (marks: Mark[], look: (mark: Mark) => string) =>
    marks.map((mark) => <Shape mark={mark} frame={frame} look={look(mark)} />)
  const ofKind = (kind: string) =>
    layers
      .filter(({ column }) => column.kind === kind)
      .map(({ marks, visible }) =>
        shapes(marks, () => (visible && !review.value ? `is-${kind}` : 'is-clear')),
      )
  return (
    <div
      class={`sheet ${review.value ? 'is-reviewed' : ''}`}
      style={{ '--aspect': image.width / image.height }}
      {...(review.value && drawing.handlers)}
    >
      <img src={url} alt={label} draggable={false} />
      <svg class="marks" viewBox={`0 0 ${image.width} ${image.height}`} aria-hidden="true">
        {ofKind('DetectorOutput')}
        {ofKind('Document')}
        {!review.value && ofKind('NerOutput')}
        {shapes([...foundHere.value, ...drawnHere.value], (mark) =>
          spared.value.has(mark) ? 'is-spared' : 'is-doomed',
        )}
        {drawing.box.value && (
          <g class="is-doomed">
            <Rectangle box={drawing.box.value} />
          </g>
        )}
      </svg>
      <Spotlight image={image} frame={frame} />
    </div>
  )
}
