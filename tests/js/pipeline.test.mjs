/** The package's API, in Node. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { afterEach, test } from 'node:test'
import * as octavo from 'octavo'
import { TesseractOcr } from 'octavo/ocr'
import { PdfToDocument, PdfToImage } from 'octavo/pdf'
import { numbered, pdfOf, ROOT } from './support/files.mjs'
import { serve } from './support/server.mjs'

const { configure, failureOf, Pipeline, Stage } = octavo
const textLayer = new Pipeline([new PdfToDocument()])
const texts = (rows) => rows.map((row) => row.document.text)

afterEach(octavo.resetConfig)

/** A user's stage that calls `apply` on each Document. */
function step(apply, params = {}) {
  class Step extends Stage {
    apply = apply
  }
  return new Step({ inputCol: 'document', outputCol: 'out', ...params })
}

test('reads bytes, Blobs, Files, URLs and rows, in the order given', async (t) => {
  const host = await serve((_, response) => response.end(pdfOf(['url'])))
  t.after(host.close)
  const rows = await textLayer.transform([
    pdfOf(['bytes']),
    pdfOf(['buffer']).buffer,
    new File([pdfOf(['one', 'two'])], 'file.pdf'),
    new URL(`${host.url}/a.pdf`),
    { path: 'mine', content: new Blob([pdfOf(['row'])]), tags: ['kept', { n: 1.5 }] },
  ])
  assert.deepEqual(
    rows.map((row) => [row.path, row.page, row.document.text]),
    [
      ['memory', 0, 'bytes'],
      ['memory', 0, 'buffer'],
      ['file.pdf', 0, 'one'],
      ['file.pdf', 1, 'two'],
      [`${host.url}/a.pdf`, 0, 'url'],
      ['mine', 0, 'row'],
    ],
  )
  assert.deepEqual(rows[5].tags, ['kept', { n: 1.5 }])
  assert.deepEqual(rows[2].content, pdfOf(['one', 'two']))
  assert.equal(rows[2].content, rows[3].content, "A file's pages share its bytes.")
  assert.equal(host.requests.length, 1)
})

test('each bad input gives a row that names the cause, and costs no other', async (t) => {
  const host = await serve((_, response) => response.writeHead(404).end())
  t.after(host.close)
  const good = pdfOf(['good'])
  const inputs = [new Uint8Array(), good.slice(0, 200), `${host.url}/a.pdf`, 'absent.pdf', good]
  const rows = await textLayer.transform(inputs)
  const causes = [/empty/, /truncated/, /There is no file at/, /Cannot read .*absent\.pdf/, /^$/]
  assert.equal(rows.length, causes.length)
  for (const [i, cause] of causes.entries()) assert.match(rows[i].document.exception, cause)
  assert.equal(rows[4].document.text, 'good')

  const strict = new Pipeline([new PdfToDocument({ propagateError: true })])
  await assert.rejects(strict.transform(inputs[1]), { name: 'OctavoError', message: /truncated/ })
})

test('rows do not depend on the number of workers', async () => {
  const pipeline = new Pipeline([new PdfToDocument({ pages: '2-4,9-' })])
  for (const numThreads of [1, 3]) {
    configure({ numThreads })
    const progress = []
    const rows = await pipeline.transform(pdfOf(numbered(10)), {
      onProgress: (it) => progress.push(it),
    })
    assert.deepEqual(texts(rows), ['Page 2', 'Page 3', 'Page 4', 'Page 9', 'Page 10'])
    assert.deepEqual(progress.at(-1), { inputsOpened: 1, pagesFound: 5, pagesDone: 5 })
  }
})

test('mistakes are refused before the first page, with the nearest name', async () => {
  const refusals = [
    [[new PdfToImage({ resolutoin: 1 })], {}, /Did you mean "resolution"/],
    [[new PdfToImage({ resolution: -1 })], {}, /resolution must be at least/],
    [[new PdfToImage(), new TesseractOcr({ inputCol: 'imag' })], {}, /Did you mean "image"/],
    [[new PdfToImage()], { sginal: null }, /no run option "sginal"/],
    [[new PdfToImage()], { enabled: { Ner: false } }, /no stage "Ner"/],
  ]
  for (const [stages, options, message] of refusals) {
    const onStage = () => assert.fail('A stage ran.')
    const run = new Pipeline(stages).transform(pdfOf(['a']), { ...options, onStage })
    await assert.rejects(run, { name: 'ConfigError', message })
  }
  assert.throws(() => configure({ modelhost: '' }), /no setting "modelhost"/)
  await assert.rejects(textLayer.transform({ content: pdfOf(['a']), at: new Date() }), /a Date/)
})

test('a check puts each problem on its own stage', async () => {
  const { problems, descriptors } = await octavo.checkPipeline([
    { type: 'PdfToImage', options: { resolution: 'high' } },
    { type: 'TesseractOcr' },
    { type: 'Ner', options: { inputCol: 'image' } },
    { type: 'Nre' },
  ])
  assert.deepEqual(
    problems.map(({ index }) => index),
    [0, 2, 3],
  )
  assert.match(problems[1].message, /needs Document/)
  assert.equal(descriptors, null)
})

test('descriptors survive a round trip, and every built-in is sound', async () => {
  for (const given of Object.values(octavo.BUILT_IN_PIPELINES)) {
    const { problems, descriptors } = await octavo.checkPipeline(given)
    assert.deepEqual(problems, [])
    const again = octavo.describePipeline(
      octavo.pipelineFromDescriptors({ version: 1, stages: given }),
    )
    assert.deepEqual((await octavo.checkPipeline(again)).descriptors, descriptors)
  }
  assert.ok(octavo.createStage({ type: 'PdfDataToImage' }) instanceof PdfToImage)
})

test('events, conditions, switches and timing', async () => {
  const pipeline = new Pipeline([
    new PdfToDocument(),
    {
      stage: step(() => 1),
      id: 'second',
      when: {
        all: [
          { path: 'page', eq: 1 },
          { var: 'on', truthy: true },
        ],
      },
    },
    { stage: step(() => 2), id: 'off' },
  ])
  const events = pipeline.events(pdfOf(['a', 'b']), {
    vars: { on: true },
    enabled: { off: false },
    pagesInFlight: 1,
  })
  const seen = []
  for await (const { type, stage, unit } of events)
    seen.push([type, stage, unit?.key].filter(Boolean).join(' '))
  const page = (key, ...second) => [
    ...[
      `unit:start`,
      `stage:skip off`,
      `stage:start PdfToDocument`,
      `stage:end PdfToDocument`,
      ...second,
      `unit:end`,
    ].map((it) => `${it} ${key}`),
    'row',
  ]
  assert.deepEqual(seen, [
    'run:start',
    ...page('0.0', 'stage:skip second'),
    ...page('0.1', 'stage:start second', 'stage:end second'),
    'run:end',
  ])
  const rows = await events.result
  assert.deepEqual(
    rows.map((row) => row.out),
    [undefined, 1],
  )
  assert.deepEqual(Object.keys(rows[0].execution_time.stages), ['PdfToDocument', 'second'])
  assert.ok(rows[0].row_time.total > 0)
})

test('a stream stays a few pages ahead, and leaving it ends the run', async () => {
  let started = 0
  let status
  const onEvent = (event) => {
    if (event.type === 'unit:start') started++
    status = event.status
  }
  for await (const row of textLayer.stream(pdfOf(numbered(50)), { pagesInFlight: 3, onEvent })) {
    await textLayer.transform(pdfOf(['Another run goes on meanwhile.']))
    if (row.page === 1) break
  }
  assert.equal(started, 4)
  assert.equal(status, 'aborted')
})

test('a signal stops a run at once, and the next run works', async () => {
  const controller = new AbortController()
  const stuck = step(() => new Promise(() => controller.abort(new Error('Enough.'))))
  const run = new Pipeline([new PdfToDocument(), stuck]).transform(pdfOf(numbered(9)), {
    signal: controller.signal,
  })
  await assert.rejects(run, /Enough/)
  assert.deepEqual(texts(await textLayer.transform(pdfOf(['next']))), ['next'])
})

test('a page that hangs its worker costs its own row', async () => {
  configure({ timeLimitMs: 5000 })
  const endless = `[0.01] 0 d 99 w ${'0 0 m 300 100 l S '.repeat(50_000)}`
  const file = pdfOf(numbered(3), { drawings: { 1: endless } })
  const last = step(() => 0, { inputCol: 'text' })
  for (const barrier of [false, true]) {
    const pipeline = new Pipeline([new PdfToImage(), new TesseractOcr(), { stage: last, barrier }])
    const rows = await pipeline.transform(file, { images: 'none' })
    assert.deepEqual(
      rows.map(({ page, text }) => [page, text.text, text.exception]),
      [
        [0, 'Page 1', ''],
        [1, '', 'TesseractOcr: No result came within 5 s. See the setting timeLimitMs.'],
        [2, 'Page 3', ''],
      ],
    )
  }
})

test('a stage that waits for every page changes no row, and repeats no work', async () => {
  const file = pdfOf(['One word', 'Two', 'Three more words'])
  const read = async (barrier) => {
    const calls = []
    const ended = []
    const counts = step(
      ({ text }) => {
        calls.push(text)
        if (text === 'Two') throw new Error('No good.')
        return text.length
      },
      { inputCol: 'text' },
    )
    const pipeline = new Pipeline([
      new PdfToImage({ resolution: 200 }),
      new TesseractOcr(),
      counts,
      { stage: new octavo.ImageDrawBoxes({ inputCols: ['image', 'text'] }), barrier },
    ])
    const rows = await pipeline.transform(file, { onStage: (stage) => ended.push(stage) })
    const timed = rows.reduce((sum, row) => sum + row.row_time.stages.TesseractOcr, 0)
    assert.ok(Math.abs(timed - rows[0].execution_time.stages.TesseractOcr) < 1e-6)
    const columns = rows.map(({ row_time, execution_time, ...others }) => others)
    return { columns, calls: calls.sort(), ended: ended.sort() }
  }
  assert.deepEqual(await read(true), await read(false))
})

test("a call to a user's stage that never ends holds up no other", async () => {
  await textLayer.transform(pdfOf(['The worker starts.']))
  configure({ timeLimitMs: 2000, numThreads: 1 })
  const hangs = step(({ text }) => (text === 'Page 2' ? new Promise(() => {}) : text))
  const rows = await new Pipeline([new PdfToDocument(), hangs]).transform(pdfOf(numbered(3)))
  assert.match(rows[1].out.exception, /^Step: No result came within 2 s/)
  assert.deepEqual([rows[0].out, rows[2].out], ['Page 1', 'Page 3'])
})

test("a user's stage can expand, fail, and feed the core", async () => {
  const calls = []
  class Words extends Stage {
    extraCols = ['word']
    init = async () => calls.push('init')
    dispose = async () => calls.push('dispose')
    expand({ text }, row) {
      if (text === 'bad') throw new Error('No good.')
      return text.split(' ').map((word, i) => ({ ...row, word, position: i }))
    }
    onError = (message) => ({ exception: message, mine: true })
  }
  const pipeline = new Pipeline([
    new PdfToDocument(),
    new Words({ inputCol: 'document', outputCol: 'position' }),
    new octavo.TextToDocument({ inputCol: 'word' }),
  ])
  const rows = await pipeline.transform([pdfOf(['a b', 'bad']), new Uint8Array()])
  assert.deepEqual(
    rows.slice(0, 2).map((row) => [row.position, row.text.text]),
    [
      [0, 'a'],
      [1, 'b'],
    ],
  )
  assert.deepEqual(rows[2].position, { exception: 'Words: No good.', mine: true })
  assert.equal(rows[3].position.exception, rows[3].document.exception)
  await pipeline.dispose()
  assert.deepEqual(calls, ['init', 'dispose'])
})

test("images come out as asked, and go back in from a user's stage", async () => {
  const file = pdfOf(['Round trip'], { width: 600 })
  const imageAs = async (images) =>
    (await new Pipeline([new PdfToImage()]).transform(file, { images }))[0].image
  const start = (image) => Buffer.from(image.data.subarray(0, 2)).toString('hex')
  assert.deepEqual(
    [await imageAs('full'), await imageAs('preview'), await imageAs('none')].map((it) => [
      start(it),
      it.width,
    ]),
    [
      ['8950', 2500],
      ['ffd8', 2500],
      ['', 2500],
    ],
  )
  const copy = step(({ data }) => ({ data }), { inputCol: 'image', outputCol: 'copy' })
  const [row] = await new Pipeline([
    new PdfToImage(),
    copy,
    new TesseractOcr({ inputCol: 'copy' }),
  ]).transform(file)
  assert.equal(failureOf(row), '')
  assert.equal(row.text.text, 'Round trip')
})

test('entity offsets count UTF-16 units', async () => {
  const value = '𝒜𝒜 é: Angela Merkel visited Paris.'
  const [{ ner }] = await new Pipeline([new octavo.TextToDocument(), new octavo.Ner()]).transform({
    value,
  })
  assert.equal(ner.exception, '')
  const sliced = ner.entities.map(({ start, end }) => value.slice(start, end))
  assert.deepEqual(sliced.slice(-2), ['Angela Merkel', 'Paris'])
  await textLayer.dispose()
})

test('half a surrogate pair costs no other character', async () => {
  const pipeline = new Pipeline([new octavo.TextToDocument({ outputCol: 'text' })])
  const [{ text }] = await pipeline.transform({ value: 'a\ud800x' })
  assert.equal(text.text, 'a\ufffdx')
})

test('a missing language says where to put it', async () => {
  const [row] = await new Pipeline([
    new PdfToImage(),
    new TesseractOcr({ lang: ['eng', 'deu'] }),
  ]).transform(pdfOf(['a']))
  assert.match(row.text.exception, /no data for the language "deu".*tesseract\.dataUrl/)
})

test('Node exits by itself when the work is done, and not before', () => {
  const script = `import { Pipeline, TextToDocument } from 'octavo'
    new Pipeline([new TextToDocument()]).transform({ value: 'done' }).then(([row]) => console.log(row.text.text))`
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: ROOT,
    timeout: 60_000,
  })
  assert.equal(String(output), 'done\n')
})
