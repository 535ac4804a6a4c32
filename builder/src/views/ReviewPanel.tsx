import { downloadRedacted, drawnHere, foundHere, outcome, spared, toggle } from '../state/review.ts'
import { outdated, run } from '../state/run.ts'
import { Alert, Button, counted, Placeholder } from './controls.tsx'
import { MarkList } from './MarkList.tsx'

export function ReviewList() {
  const marks = [...foundHere.value, ...drawnHere.value]
  return (
    <div class="scroller">
      <p class="hint">
        A model can miss things, so read each page. Untick what may stay. To remove more, drag a box
        on the page, or choose a word there or in the text.
      </p>
      {marks.length === 0 && <Placeholder>Nothing is marked on this page.</Placeholder>}
      <MarkList
        marks={marks}
        control={(mark) => (
          <input type="checkbox" checked={!spared.value.has(mark)} onChange={() => toggle(mark)} />
        )}
      />
    </div>
  )
}

export function ReviewFooter() {
  const result = outcome.value
  const working = result?.status === 'working'
  const unread = result?.status === 'done' ? result.unreadPages.map((page) => page + 1) : []
  return (
    <>
      {result?.status === 'failed' && <Alert>No PDF was made. {result.message}</Alert>}
      {unread.length > 0 && (
        <Alert>
          Ink that could not be read, such as handwriting, remains on{' '}
          {unread.length > 1 ? 'pages' : 'page'} {unread.join(', ')}.
        </Alert>
      )}
      <footer>
        <p role="status">
          {working && 'Redacting, then checking…'}
          {result?.status === 'done' && `Removed ${counted(result.removed, 'box', 'boxes')}.`}
        </p>
        <Button
          label="Download the redacted PDF"
          icon="download"
          look="primary"
          disabled={working || outdated.value || run.value?.status !== 'done'}
          onClick={downloadRedacted}
        />
      </footer>
    </>
  )
}
