/** The shown page's columns, a tab each. */
import { useSignal } from '@preact/signals'
import {
  type Document,
  type ExtractorOutput,
  exceptionOf,
  isSkipped,
  type VisualExtractorOutput,
} from 'octavo'
import { rowJson } from '../model/downloads.ts'
import type { Layer } from '../model/marks.ts'
import { saveFile } from '../state/browser.ts'
import { review } from '../state/review.ts'
import { downloads, failedPages, layers, type Page, page, type Run, run } from '../state/run.ts'
import { Listing } from './CodePanel.tsx'
import { Button, counted, Placeholder, Tabs } from './controls.tsx'
import { MarkList } from './MarkList.tsx'
import { ReviewFooter, ReviewList } from './ReviewPanel.tsx'
import { TextView } from './TextView.tsx'

const isExtracted = ({ kind }: Layer['column']): boolean => !!kind?.endsWith('ExtractorOutput')

function LayerView({ layer: { column, marks }, value }: { layer: Layer; value: unknown }) {
  const exception = exceptionOf(value)
  if (isSkipped(value)) return <Placeholder>{exception}</Placeholder>
  if (exception)
    return <Placeholder>A stage failed on this page, so this column is empty.</Placeholder>
  if (column.kind === 'Document')
    return <TextView column={column.name} document={value as Document} />
  if (isExtracted(column)) {
    const json = (value as VisualExtractorOutput).json_data ?? (value as ExtractorOutput).data
    return <Listing label="The extracted data" code={json} />
  }
  if (marks.length === 0) return <Placeholder>Nothing was found on this page.</Placeholder>
  return (
    <div class="scroller">
      <MarkList marks={marks} />
    </div>
  )
}

function Downloads({ of: { status, pagesFound, pagesDone } }: { of: Run }) {
  return (
    <footer>
      <p>
        Download{status !== 'done' && ` ${pagesDone} of ${pagesFound} pages`}
        {failedPages.value > 0 && `, with ${counted(failedPages.value, 'failed page')}`}
      </p>
      {downloads.value.map(({ label, name, content }) => (
        <Button
          key={name}
          label={label}
          icon="download"
          onClick={() => saveFile(name, content())}
        />
      ))}
    </footer>
  )
}

const withBoxesOnOneLine = (json: string): string =>
  json.replace(/\{\n +"text".*\n +"score"(.*\n){6} +\}/g, (box) => box.replace(/\n */g, ' '))

function Columns({ of, shown: { row } }: { of: Run; shown: Page }) {
  const chosen = useSignal('')
  const idOf = ({ column }: Layer): string => `column ${column.name}`
  const extracts = of.columns
    .filter((it) => isExtracted(it) && row[it.name])
    .map((column): Layer => ({ column, marks: [] }))
  const shown = [...layers.value, ...extracts]
  const tabs = [
    ...(review.value ? [{ id: 'review', title: 'Review' }] : []),
    ...shown.map((layer) => ({
      id: idOf(layer),
      title: (
        <>
          {layer.column.name}{' '}
          {!isExtracted(layer.column) && <span class="count">{layer.marks.length}</span>}
        </>
      ),
    })),
    ...(review.value ? [] : [{ id: 'row', title: 'Row' }]),
  ]
  const result = extracts.at(-1) ?? shown.findLast(({ column }) => column.kind === 'Document')
  const usual = result && !review.value ? idOf(result) : (tabs[0]?.id as string)
  const selected = tabs.some(({ id }) => id === chosen.value) ? chosen.value : usual
  const layer = shown.find((it) => idOf(it) === selected)
  const select = (id: string): void => {
    chosen.value = id
  }
  return (
    <Tabs label="Columns" tabs={tabs} selected={selected} onSelect={select}>
      {layer && <LayerView key={row} layer={layer} value={row[layer.column.name]} />}
      {selected === 'review' && <ReviewList />}
      {selected === 'row' && (
        <Listing
          label="The row, as JSON"
          code={withBoxesOnOneLine(rowJson(row, of.columns, of.kept, 2))}
        />
      )}
    </Tabs>
  )
}

export function Inspector() {
  const [of, shown] = [run.value, page.value]
  return (
    <section class="inspector" aria-label="Results">
      {of && shown ? (
        <>
          <Columns of={of} shown={shown} />
          {review.value ? <ReviewFooter /> : <Downloads of={of} />}
        </>
      ) : (
        <Placeholder>Text and entities appear here as each page is read.</Placeholder>
      )}
    </section>
  )
}
