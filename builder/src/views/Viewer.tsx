/** The file's pages, as they arrive. */
import { useSignal } from '@preact/signals'
import type { Image } from 'octavo'
import { stemOf } from '../model/downloads.ts'
import { type Layer, scaleBetween } from '../model/marks.ts'
import { isDrawing } from '../model/wiring.ts'
import { saveFile, saveUrl } from '../state/browser.ts'
import { review } from '../state/review.ts'
import {
  breakdown,
  columns,
  downloads,
  failedPages,
  file,
  layers,
  outdated,
  page,
  pageIndex,
  password,
  type Run,
  run,
  running,
  start,
} from '../state/run.ts'
import { Alert, Button, counted, duration, Placeholder } from './controls.tsx'
import { Select } from './Field.tsx'
import { Icon } from './Icon.tsx'
import { Sheet } from './Sheet.tsx'
import { numberOf, Strip } from './Strip.tsx'
import { openFile } from './Welcome.tsx'

const ZOOMS = [1, 1.5, 2, 3, 4]

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0)

function statusOf({ status, download, pagesFound, pagesDone, ms }: Run): string {
  if (status === 'failed') return 'Broke off'
  if (status === 'stopped') return `Stopped after ${counted(pagesDone, 'page')}`
  if (status === 'done') {
    const failed = failedPages.value
    return `${counted(pagesDone, 'page')} in ${duration(ms)}${failed ? `, ${failed} failed` : ''}`
  }
  if (download) {
    const { repo, loaded, total } = download
    return `Loading ${repo}: ${megabytes(loaded)}${total ? ` of ${megabytes(total)}` : ''} MB`
  }
  return pagesFound
    ? `Reading page ${Math.min(pagesDone + 1, pagesFound)} of ${pagesFound}`
    : 'Opening the file'
}

function FileBar() {
  const { pagesFound = 0, pagesDone = 0, download } = run.value ?? {}
  const share = download?.total ? download.loaded / download.total : pagesDone / pagesFound
  return (
    <div class="bar">
      <button type="button" class="chooser" title="Choose another file" onClick={openFile}>
        <Icon name="file" /> <strong>{file.value?.name}</strong>
        <Icon name="chevron" />
      </button>
      <p class="status" role="status">
        {run.value && statusOf(run.value)}
      </p>
      {running.value &&
        (share ? (
          <progress key="known" aria-label="Progress" value={share} />
        ) : (
          <progress aria-label="Progress" />
        ))}
    </div>
  )
}

function Failure({ message }: { message: string }) {
  const unlock = (event: SubmitEvent): void => {
    event.preventDefault()
    password.value = String(new FormData(event.target as HTMLFormElement).get('password'))
    start()
  }
  return (
    <Alert>
      {message}
      {/password/i.test(message) && (
        <form class="unlock" onSubmit={unlock}>
          <input
            type="password"
            name="password"
            aria-label="The file's password"
            placeholder="Password"
            autocomplete="off"
            required
          />
          <button type="submit" class="button">
            Unlock
          </button>
        </form>
      )}
    </Alert>
  )
}

function Nothing() {
  if (running.value) {
    return (
      <div class="awaited-sheet">
        <p>The first run also loads its models, which can take a while.</p>
      </div>
    )
  }
  const pdf = downloads.value.find(({ label }) => label === 'PDF')
  if (pdf) {
    return (
      <div class="ready">
        <h2>The PDF is ready</h2>
        <Button
          label={pdf.name}
          icon="download"
          look="primary"
          onClick={() => saveFile(pdf.name, pdf.content())}
        />
      </div>
    )
  }
  if (!run.value) return <Placeholder>Press Run to read this file.</Placeholder>
  return (
    <Placeholder>
      {page.value ? 'This row has no picture to show.' : 'No page was read.'}
    </Placeholder>
  )
}

export function Viewer() {
  const zoom = useSignal(0)
  const chosenPicture = useSignal('')
  /** The layers that the user has switched from how they start, by column. */
  const switched = useSignal<string[]>([])

  const shown = page.value
  const pictures = columns.value.filter(({ name }) => shown?.pictures.has(name))
  const wanted = review.value?.picture?.name ?? chosenPicture.value
  const picture = pictures.find(({ name }) => name === wanted) ?? pictures[0]
  const placed = picture
    ? layers.value.filter(({ column, marks }) => marks.length > 0 && scaleBetween(column, picture))
    : []
  // A drawing has its boxes already.
  const isVisible = ({ column }: Layer): boolean =>
    switched.value.includes(column.name) === (!!picture && isDrawing(picture))
  const flip = (name: string): void => {
    const others = switched.value.filter((it) => it !== name)
    switched.value = others.length < switched.value.length ? others : [...others, name]
  }
  const savePicture = (): void => {
    const url = picture && shown?.pictures.get(picture.name)
    if (shown && url)
      saveUrl(`${stemOf(file.value?.name ?? '')}.${numberOf(shown, pageIndex.value)}.jpg`, url)
  }
  const failure = breakdown.value ?? shown?.failure

  return (
    <section class="viewer" aria-label="Document">
      <FileBar />
      {outdated.value && (
        <div class="outdated">
          The pipeline has changed since this run.
          <Button label="Run again" look="quiet" onClick={start} />
        </div>
      )}
      {failure && <Failure message={failure} />}
      <div
        class="desk"
        tabIndex={zoom.value > 0 ? 0 : undefined}
        style={{ '--zoom': ZOOMS[zoom.value] }}
      >
        {shown && picture ? (
          <Sheet
            key={pageIndex.value}
            url={shown.pictures.get(picture.name) as string}
            image={shown.row[picture.name] as Image}
            frame={picture}
            label={`Page ${numberOf(shown, pageIndex.value)}`}
            layers={placed.map((layer) => ({ ...layer, visible: isVisible(layer) }))}
          />
        ) : (
          !failure && <Nothing />
        )}
      </div>
      {picture && (
        <div class="tools">
          {pictures.length > 1 && !review.value && (
            <Select
              label="Picture"
              value={picture.name}
              choices={pictures.map(({ name }) => name)}
              onChange={(name) => {
                chosenPicture.value = name
                switched.value = []
              }}
            />
          )}
          <fieldset class="chips" aria-label="Boxes to show">
            {!review.value &&
              placed.map((layer) => (
                <button
                  key={layer.column.name}
                  type="button"
                  class="chip"
                  aria-pressed={isVisible(layer)}
                  onClick={() => flip(layer.column.name)}
                >
                  {layer.column.name}
                </button>
              ))}
          </fieldset>
          {isDrawing(picture) && (
            <Button
              label="Download this picture, as shown"
              icon="download"
              look="icon"
              onClick={savePicture}
            />
          )}
          <Button
            label="Zoom out"
            icon="minus"
            look="icon"
            disabled={zoom.value === 0}
            onClick={() => zoom.value--}
          />
          <span class="zoom">{zoom.value ? `${ZOOMS[zoom.value]}×` : 'Fit'}</span>
          <Button
            label="Zoom in"
            icon="plus"
            look="icon"
            disabled={zoom.value === ZOOMS.length - 1}
            onClick={() => zoom.value++}
          />
        </div>
      )}
      <Strip />
    </section>
  )
}
