import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../../..')
export const LETTER = join(ROOT, 'examples/letter.pdf')

const caches = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
/** Where tests/fetch_models.py puts PP-OCR. */
export const MODELS = process.env.OCTAVO_MODELS || join(caches, 'octavo/models')

/** The folder of a model that the native build has downloaded. */
export function hubFolder(model) {
  const hub =
    process.env.HF_HUB_CACHE || join(process.env.HF_HOME || join(caches, 'huggingface'), 'hub')
  const folder = join(hub, `models--${model.replace('/', '--')}`)
  return join(folder, 'snapshots', readFileSync(join(folder, 'refs/main'), 'utf8').trim())
}

/** The rows that the native command line gives. */
export function nativeRows(...args) {
  const output = execFileSync(join(ROOT, 'build/bin/octavo'), [...args, '--format', 'jsonl'])
  return String(output).trim().split('\n').map(JSON.parse)
}

const HELVETICA = '/Subtype/Type1/BaseFont/Helvetica'

/**
 * A PDF with one line of text on each page. By page, `drawings` add to its content and `entries` to
 * its dictionary.
 */
export function pdfOf(
  lines,
  { width = 300, height = 100, font = HELVETICA, drawings = {}, entries = {} } = {},
) {
  const kids = lines.map((_, i) => `${4 + 2 * i} 0 R`).join(' ')
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${lines.length}/Kids[${kids}]/MediaBox[0 0 ${width} ${height}]>>`,
    `<</Type/Font${font}>>`,
    ...lines.flatMap((line, i) => {
      const content = `BT /F 14 Tf 20 ${height - 50} Td (${line}) Tj ET ${drawings[i] ?? ''}`
      return [
        `<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * i} 0 R${entries[i] ?? ''}>>`,
        `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
      ]
    }),
  ]
  let file = '%PDF-1.7\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${i + 1} 0 obj\n${object}\nendobj\n`
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`
  return new TextEncoder().encode(file + table + trailer)
}

export const numbered = (count) => Array.from({ length: count }, (_, i) => `Page ${i + 1}`)
