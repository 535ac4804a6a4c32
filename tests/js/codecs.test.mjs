/** The image libraries, which cmake/WasmLibraries.cmake configures by hand. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { DataToImage, PdfToImage, Pipeline, TesseractOcr } from 'octavo'
import { pdfOf } from './support/files.mjs'

const file = pdfOf(['Legible'])
const reader = new Pipeline([new DataToImage(), new TesseractOcr()])
const textOf = async (image) =>
  (await reader.transform(image, { images: 'none' })).map(({ text }) => text.exception || text.text)

test('reads each kind of file that another program writes', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'octavo-codecs-'))
  t.after(() => rmSync(folder, { recursive: true }))
  const kinds = [
    '-png',
    '-jpeg -jpegopt progressive=y',
    '-jpegcmyk',
    '-tiff -mono -tiffcompression ccittfax4',
    ...['none', 'packbits', 'lzw', 'deflate', 'jpeg'].map(
      (codec) => `-tiff -tiffcompression ${codec}`,
    ),
  ]
  for (const [i, kind] of kinds.entries()) {
    execFileSync('pdftoppm', [...kind.split(' '), '-r', '200', '-', join(folder, `${i}`)], {
      input: file,
    })
  }
  const paths = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name))
  assert.deepEqual(await textOf(paths), Array(kinds.length).fill('Legible'))
})

test('writes WebP', async () => {
  const [{ image }] = await new Pipeline([new PdfToImage({ imageType: 'webp' })]).transform(file)
  assert.equal(Buffer.from(image.data.subarray(8, 12)).toString(), 'WEBP')
  assert.deepEqual(await textOf(image.data), ['Legible'])
})
