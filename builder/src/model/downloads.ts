/** Results as files. */
import type { Document, NerOutput, PdfDocument, Row } from 'octavo'
import type { Column } from './columns.ts'
import { sourceOf } from './marks.ts'

export interface Download {
  label: string
  name: string
  content(): Blob
}

export const stemOf = (fileName: string): string => fileName.replace(/(?<=.)\.[^.]*$/, '')

/** JSON counts code points, where JavaScript counts UTF-16 units. */
function inCodePoints(ner: NerOutput, text: string): NerOutput {
  const counts = [0]
  let count = 0
  for (const letter of text) counts[counts.length - 1 + letter.length] = ++count
  const entities = ner.entities.map((it) => ({
    ...it,
    start: counts[it.start] ?? it.start,
    end: counts[it.end] ?? it.end,
  }))
  return { ...ner, entities }
}

/** As `octavo run --format jsonl` prints it: the `kept` columns, without binary fields. */
export function rowJson(row: Row, columns: Column[], kept: string[], indent = 0): string {
  const entries = kept.map((name) => {
    const isNer = row[name] && columns.some((it) => it.name === name && it.kind === 'NerOutput')
    const source = isNer ? sourceOf(row, columns, row[name] as NerOutput) : undefined
    const text = source === undefined ? undefined : (row[source] as Document | undefined)?.text
    return [name, text ? inCodePoints(row[name] as NerOutput, text) : row[name]]
  })
  const withoutBinary = (_: string, value: unknown): unknown =>
    value instanceof Uint8Array ? undefined : value
  return JSON.stringify(Object.fromEntries(entries), withoutBinary, indent)
}

export function downloadsOf(
  fileName: string,
  rows: Row[],
  columns: Column[],
  kept: string[],
): Download[] {
  const stem = stemOf(fileName)
  const files: Download[] = []
  const pdf = columns.findLast(({ kind }) => kind === 'PdfDocument')
  const pdfs = rows.flatMap((row) =>
    pdf ? ((row[pdf.name] as PdfDocument | null)?.data ?? []) : [],
  )
  for (const [i, data] of pdfs.filter(({ length }) => length > 0).entries()) {
    files.push({
      label: pdfs.length > 1 ? `PDF ${i + 1}` : 'PDF',
      name: `${stem}.octavo${pdfs.length > 1 ? `.${i + 1}` : ''}.pdf`,
      content: () => new Blob([data], { type: 'application/pdf' }),
    })
  }
  const document = columns.findLast(({ kind }) => kind === 'Document')
  if (document && rows.some((row) => row[document.name])) {
    const pageText = (row: Row): string =>
      `${(row[document.name] as Document | null)?.text ?? ''}\n`
    files.push({
      label: 'Text',
      name: `${stem}.txt`,
      content: () => new Blob([rows.map(pageText).join('\f')], { type: 'text/plain' }),
    })
  }
  files.push({
    label: 'Rows',
    name: `${stem}.jsonl`,
    content: () => new Blob(rows.map((row) => `${rowJson(row, columns, kept)}\n`)),
  })
  return files
}
