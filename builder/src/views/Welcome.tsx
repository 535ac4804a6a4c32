import { choose, chooseSample } from '../state/run.ts'
import { Button, pickFile } from './controls.tsx'
import { Icon } from './Icon.tsx'

export function openFile(): void {
  pickFile('.pdf,.tif,.tiff,image/*', choose)
}

/** The widths of the words on each line of the drawing. A negative one is an entity. */
const LINES = [
  [-34, -22],
  [26, 14, 30],
  [],
  [18, 30, 12, 26],
  [24, -38, 20],
  [12, 28, 22, 18],
  [30, 16, -34],
  [22, 26],
]

function Drawing() {
  const words = LINES.flatMap((widths, line) => {
    let x = 16
    return widths.map((signed) => {
      const width = Math.abs(signed)
      x += width + 4
      return { x: x - width - 4, y: 22 + line * 16, width, marked: signed < 0 }
    })
  })
  return (
    <svg class="drawing" viewBox="0 0 130 168" aria-hidden="true">
      {words.map(({ marked, ...place }) => (
        <rect
          key={`${place.x} ${place.y}`}
          {...place}
          height="7"
          rx="2"
          class={marked ? 'is-marked' : undefined}
        />
      ))}
    </svg>
  )
}

export function Welcome() {
  return (
    <section class="viewer welcome" aria-label="Document">
      <div>
        <Drawing />
        <h2>Drop a document here</h2>
        <p>
          A PDF, a scan or a photograph. Each page comes back as text, with every word in its place.
        </p>
        <div class="actions">
          <Button label="Choose a file" icon="file" look="primary" onClick={openFile} />
          <Button label="Try the sample" onClick={chooseSample} />
        </div>
        <p class="promise">
          <Icon name="lock" /> It is read in this tab, and is not uploaded.
        </p>
      </div>
    </section>
  )
}
