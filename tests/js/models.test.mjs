/** The model store, against hosts on loopback. */
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, afterEach, test } from 'node:test'
import * as octavo from 'octavo'
import { MODELS, pdfOf } from './support/files.mjs'
import { serve } from './support/server.mjs'

const REPOSITORY = 'PaddlePaddle/PP-OCRv6_tiny_det_onnx'
const weights = readFileSync(join(MODELS, REPOSITORY, 'inference.onnx'))

const home = mkdtempSync(join(tmpdir(), 'octavo-cache-'))
process.env.XDG_CACHE_HOME = process.env.HF_HOME = process.env.OCTAVO_MODELS = home
for (const name of ['HF_HUB_CACHE', 'HF_HUB_OFFLINE', 'HF_TOKEN']) delete process.env[name]

const detector = (model = 'owner/lines') =>
  new octavo.Pipeline([
    new octavo.PdfToImage({ resolution: 100 }),
    new octavo.DbnetOnnxDetector({ model }),
  ])

/** Each page's failure, on workers that have loaded nothing yet. */
async function failures(pipeline = detector()) {
  await pipeline.dispose()
  const rows = await pipeline.transform(pdfOf(['One', 'Two', 'Three']), { images: 'none' })
  return rows.map((row) => row.boxes.exception || (row.boxes.bboxes.length ? '' : 'No boxes.'))
}

/** A hub that lists `weights`, and serves `served`. */
async function useHub(t, { served = weights, lfs = true } = {}) {
  const oid = createHash('sha1').update(`blob ${weights.length}\0`).update(weights).digest('hex')
  const entry = { path: 'model.onnx', size: weights.length, oid }
  if (lfs) entry.lfs = { oid: createHash('sha256').update(weights).digest('hex') }
  const hub = await serve(({ url }, response) => {
    if (url === '/api/models/owner/lines/tree/main') response.end(JSON.stringify([entry]))
    else if (url === '/owner/lines/resolve/main/model.onnx') response.end(served)
    else response.writeHead(404).end()
  })
  t.after(hub.close)
  octavo.configure({ hf: { remoteHost: hub.url } })
  return hub
}

afterEach(async () => {
  await octavo.evictModels()
  octavo.resetConfig()
})
after(() => rmSync(home, { recursive: true }))

test('a model is downloaded once for all workers, with its token, and then kept', async (t) => {
  const hub = await useHub(t, { lfs: false })
  const reports = []
  octavo.configure({
    numThreads: 2,
    auth: (repo) => `for ${repo}`,
    onProgress: (it) => reports.push(it),
  })
  assert.deepEqual(await failures(), ['', '', ''])
  assert.deepEqual(
    hub.requests.map(({ headers }) => headers.authorization),
    ['Bearer for owner/lines', 'Bearer for owner/lines'],
  )
  const size = weights.length
  assert.deepEqual(reports.at(-1), {
    repo: 'owner/lines',
    file: 'model.onnx',
    loaded: size,
    total: size,
    phase: 'ready',
  })

  hub.close()
  assert.deepEqual(await failures(), ['', '', ''])
  assert.ok((await octavo.cachedFiles()).some(({ bytes }) => bytes === size))
  await octavo.evictModels('owner/lines')
  assert.match(
    (await failures())[0],
    /Cannot get model.onnx of the model owner\/lines. Cannot reach/,
  )
})

for (const lfs of [true, false]) {
  test(`a damaged download is refused, and not kept (${lfs ? 'SHA-256' : 'SHA-1'})`, async (t) => {
    const served = Buffer.from(weights)
    served[1000] ^= 1
    const hub = await useHub(t, { served, lfs })
    for (const failure of await failures())
      assert.match(failure, /does not match the hub's checksum/)
    assert.equal(hub.requests.length, 2, 'A run tries once, however many pages it has.')
    assert.deepEqual(await octavo.cachedFiles(), [])
  })
}

test("a site's fallback page is not taken for a model", async (t) => {
  const site = await serve((_, response) =>
    response.setHeader('Content-Type', 'text/html').end('<p>'),
  )
  t.after(site.close)
  octavo.configure({ modelHost: `${site.url}/models/` })
  assert.match(
    (await failures())[0],
    /Neither .*\/models nor this device has owner\/lines\/model.onnx/,
  )
})

test("a model's own URL gets no token, and its query is not shown or stored", async (t) => {
  const host = await serve((_, response) => response.end(weights))
  t.after(host.close)
  octavo.configure({ auth: () => 'token' })
  assert.deepEqual(await failures(detector(`${host.url}/lines.onnx?key=secret`)), ['', '', ''])
  assert.equal(host.requests[0].headers.authorization, undefined)
  assert.doesNotMatch(JSON.stringify(await octavo.cachedFiles()), /secret/)
})

test('in Node, a model may be a file', async () => {
  assert.deepEqual(await failures(detector(join(MODELS, REPOSITORY, 'inference.onnx'))), [
    '',
    '',
    '',
  ])
})
