/** PDFs, where JavaScript does not simply run the native code. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { PaddleTextRecognizer, PdfToImage, Pipeline, pipelineFromDescriptors } from 'octavo'
import { pdfOf } from './support/files.mjs'

test('/UserUnit enlarges its page, also in a compressed and locked file', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'octavo-pdf-'))
  t.after(() => rmSync(folder, { recursive: true }))
  const [plain, locked] = [join(folder, 'plain.pdf'), join(folder, 'locked.pdf')]
  writeFileSync(plain, pdfOf(['a', 'b'], { entries: { 1: '/UserUnit 2.5' } }))
  execFileSync('qpdf', [
    '--object-streams=generate',
    '--encrypt',
    'é',
    'é',
    '256',
    '--',
    plain,
    locked,
  ])

  const pipeline = new Pipeline([new PdfToImage({ resolution: 72 })])
  const rows = await pipeline.transform([plain, locked], { password: 'é' })
  assert.deepEqual(
    rows.map(({ image }) => image.exception || image.width),
    [300, 750, 300, 750],
  )
  assert.match((await pipeline.transform(locked))[0].image.exception, /password/)
})

test('Chinese in a font that is not embedded is drawn', async () => {
  const text = '中文文件测试'
  const font = `/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<<
    /Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light
    /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>
    /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]`
  const escaped = [...Buffer.from(text, 'utf16le').swap16()].map(
    (it) => `\\${it.toString(8).padStart(3, '0')}`,
  )
  const pipeline = new Pipeline([new PdfToImage(), new PaddleTextRecognizer({ preset: 'v6-tiny' })])
  const [row] = await pipeline.transform(pdfOf([escaped.join('')], { font }))
  assert.equal(row.text.exception || row.text.text, text)
})

test('pages that were read on different workers are redacted as one file', async () => {
  const stages = ['PdfToImage', 'ReadPage', 'RegexNer', 'NerConsistency', 'Redact']
  const pipeline = pipelineFromDescriptors(stages.map((type) => ({ type })))
  const file = pdfOf(['Write to ann@example.com today', 'Nothing here', 'Or bob@example.com later'])
  const [{ pdf, report }, ...others] = await pipeline.transform(file)
  assert.deepEqual([pdf.exception, others], ['', []])
  assert.deepEqual(
    report.redactions.map(({ page }) => page),
    [0, 2],
  )
  const text = String(execFileSync('pdftotext', ['-', '-'], { input: pdf.data }))
  assert.equal(text.trim().split(/\s+/).join(' '), 'Write to today Nothing here Or later')
})
