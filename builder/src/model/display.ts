/** What the builder adds to a pipeline in order to show its work. */
import { getStageSpec, type StageDescriptor } from 'octavo'
import { columnsAfter, kindsAt, option, withOptions } from './columns.ts'

/** The id and the column of the stage that renders pages, if the pipeline itself does not. */
export const BACKDROP = '(page)'
const BACKDROP_DPI = 150

/** Not the file itself; nor, where pages are joined in one row, one page's columns as if all's. */
function mayKeep(stage: StageDescriptor): boolean {
  const spec = getStageSpec(stage.type)
  const joinsPages = spec?.group === 'write' && spec.scope !== 'row'
  return !joinsPages && !kindsAt(stage, 0).includes('bytes')
}

/** The same stages, keeping the columns that can be shown, and with a picture of each page. */
export function forDisplay(stages: readonly StageDescriptor[], ids: string[]): StageDescriptor[] {
  const shown = stages.map((stage, i) => ({
    ...(mayKeep(stage) ? withOptions(stage, { keepInputData: true }) : stage),
    id: ids[i] as string,
  }))
  const first = stages.find(({ enabled }) => enabled !== false)
  // A stage with a condition may leave some pages without its picture.
  const hasPicture = columnsAfter(stages.filter(({ when }) => !when)).some(
    ({ kind, picture }) => kind === 'Image' && picture === '',
  )
  if (hasPicture || !first || !getStageSpec(first.type)?.paged) return shown
  const paging = ['pages', 'pageLimit', 'pageCol'].map((name) => [name, option(first, name)])
  const own = { outputCol: BACKDROP, resolution: BACKDROP_DPI, keepInputData: true }
  return [
    { type: 'PdfToImage', id: BACKDROP, options: { ...Object.fromEntries(paging), ...own } },
    ...shown,
  ]
}
