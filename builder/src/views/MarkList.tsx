import { useComputed } from '@preact/signals'
import type { ComponentChildren } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Mark } from '../model/marks.ts'
import { pointed } from '../state/run.ts'
import { roving } from './controls.tsx'
import { pointing, toneOf } from './Sheet.tsx'

interface ItemProps {
  mark: Mark
  first: boolean
  /** A control, which then takes the focus in the item's place. */
  control: ComponentChildren
}

function Item({ mark, first, control }: ItemProps) {
  const litFrom = useComputed(() => pointed.value?.mark === mark && pointed.value.on).value
  const item = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (litFrom === 'page') item.current?.scrollIntoView({ block: 'nearest' })
  }, [litFrom])
  const [box] = mark.boxes
  const Row = control ? 'label' : 'div'
  return (
    <li
      ref={item}
      class={litFrom ? 'is-lit' : undefined}
      style={toneOf(mark)}
      {...pointing(mark, 'panel')}
      onFocusIn={() => {
        pointed.value = { mark, on: 'panel' }
      }}
    >
      <Row tabIndex={control ? undefined : first ? 0 : -1}>
        {control}
        <span class="mark-text">
          {mark.text || (box && `${box.width} × ${box.height} at ${box.x}, ${box.y}`)}
        </span>
        {mark.group && <span class="group">{mark.group}</span>}
        <span class="score">{mark.score.toFixed(2)}</span>
      </Row>
    </li>
  )
}

/** Entities or regions, each tied to its place on the page. */
export function MarkList({
  marks,
  control,
}: {
  marks: Mark[]
  control?: (mark: Mark) => ComponentChildren
}) {
  return (
    <ul class="mark-list" onKeyDown={roving('input, [tabindex]')}>
      {marks.map((mark, i) => (
        <Item key={mark} mark={mark} first={i === 0} control={control?.(mark)} />
      ))}
    </ul>
  )
}
