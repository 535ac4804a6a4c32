/** The packed package, installed in an empty Vite project outside the checkout, in Chromium. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { BUILT_IN_PIPELINES, failureOf, STAGE_SPECS } from 'octavo'
import { build, createServer } from 'vite'
import { serveChat } from './support/chat.mjs'
import { launchChromium, rendererMegabytes } from './support/chromium.mjs'
import { hubFolder, LETTER, MODELS, nativeRows, numbered, pdfOf, ROOT } from './support/files.mjs'
import { serveFolders } from './support/server.mjs'
import { stageCase } from './support/stage_cases.mjs'

const MAIN = `
import * as octavo from 'octavo'
import { Ner } from 'octavo/ner'
import { TesseractOcr } from 'octavo/ocr'
import { PdfToImage } from 'octavo/pdf'

const letterReader = (quantize: boolean) => new octavo.Pipeline([
  new PdfToImage({ resolution: 300 }),
  new TesseractOcr({ inputCol: 'image', outputCol: 'text', keepFormatting: true }),
  new Ner({ inputCol: 'text', outputCol: 'ner', quantize }),
])
// @ts-expect-error: the types know each stage's parameters.
new PdfToImage({ resolutoin: 300 })
Object.assign(window, { octavo, letterReader })
`

const project = mkdtempSync(join(tmpdir(), 'octavo-site-'))
const run = (...command) => String(execFileSync(command[0], command.slice(1), { cwd: project }))
const requested = []
let site, models, chat, context, page, native

async function visit(url) {
  await page?.close()
  page = await context.newPage()
  await page.goto(url)
  await page.waitForFunction('window.octavo')
  await page.evaluate((modelHost) => void octavo.configure({ modelHost }), models.url)
}

function nativeLetter(quantize) {
  const stages = [
    { type: 'PdfToImage', options: { resolution: 300 } },
    { type: 'TesseractOcr', options: { keepFormatting: true } },
    { type: 'Ner', options: { quantize } },
  ]
  writeFileSync(join(project, 'pipeline.json'), JSON.stringify(stages))
  return nativeRows('run', join(project, 'pipeline.json'), LETTER)[0]
}

before(async () => {
  writeFileSync(join(project, 'package.json'), '{"type": "module"}')
  writeFileSync(
    join(project, 'index.html'),
    '<link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>',
  )
  writeFileSync(join(project, 'main.ts'), MAIN)
  mkdirSync(join(project, 'public'))
  copyFileSync(LETTER, join(project, 'public/letter.pdf'))
  writeFileSync(join(project, 'public/long.pdf'), pdfOf(numbered(200), { width: 595, height: 842 }))
  writeFileSync(join(project, 'public/line.pdf'), pdfOf(['Ann Lee wrote to ann@example.com']))
  run(join(ROOT, 'build/bin/octavo-tiny-models'), 'tiny')
  const tarball = run('npm', 'pack', '--silent', join(ROOT, 'js')).trim()
  run('npm', 'install', '--offline', '--silent', `./${tarball}`)
  await build({ root: project, logLevel: 'error' })

  native = nativeLetter(false)

  site = await serveFolders({ '/': join(project, 'dist') })
  chat = await serveChat()
  models = await serveFolders({
    '/dslim/bert-base-NER/': hubFolder('dslim/bert-base-NER'),
    '/tiny/': join(project, 'tiny'),
    '/': MODELS,
  })
  // A GPU that is emulated in software, which Octavo uses only when it is told to.
  context = await launchChromium({
    args: ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'],
  })
  context.on('request', (request) => requested.push(request.url()))
  await visit(site.url)
})

after(async () => {
  await context?.close()
  site?.close()
  models?.close()
  chat?.close()
  rmSync(project, { recursive: true })
})

/** At least 99% of the words are the same, with every edge within 2 pixels. */
function assertAgree({ bboxes: expected }, { bboxes: actual }) {
  const edges = ({ x, y, width, height }) => [x, y, x + width, y + height]
  const same = (a, b) =>
    a.text === b.text && edges(a).every((edge, i) => Math.abs(edge - edges(b)[i]) <= 2)
  const missed = expected.filter((box) => !actual.some((other) => same(box, other)))
  const share = (expected.length - missed.length) / Math.max(expected.length, actual.length)
  assert.ok(expected.length > 100 && share >= 0.99, `${share} agree; not ${JSON.stringify(missed)}`)
}

/** Entities that score under `sure` may be on one side only. */
function assertMatches(expected, { text, ner }, sure = 0) {
  assert.equal(ner.exception, '')
  assertAgree(expected.text, text)
  assert.ok(expected.ner.entities.length > 10)
  const name = ({ entity_group, word }) => `${entity_group} ${word.replace(/\s+/g, ' ')}`
  const names = ({ entities }, other) =>
    entities
      .filter((it) => it.score >= sure || other.entities.map(name).includes(name(it)))
      .map(name)
  assert.deepEqual(names(ner, expected.ner), names(expected.ner, ner))
  for (const { word, start, end } of ner.entities) assert.equal(text.text.slice(start, end), word)
}

const readLetter = (quantize) =>
  page.evaluate(async (quantize) => {
    const file = new File([await (await fetch('/letter.pdf')).blob()], 'private-letter.pdf')
    ;[window.row] = await letterReader(quantize).transform(file)
    return { text: row.text, ner: row.ner }
  }, quantize)
const fetchedEngines = () =>
  new Set(site.requests.flatMap(({ url }) => url.match(/([a-z]+)[\w-]*\.wasm/)?.[1] ?? []))

test('the types compile', () => {
  run(
    join(ROOT, 'node_modules/.bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'preserve',
    'main.ts',
  )
})

test('engines load only when a stage needs them', async () => {
  assert.deepEqual(fetchedEngines(), new Set())
  await page.evaluate(() =>
    new octavo.Pipeline([new octavo.PdfToDocument()]).transform('/letter.pdf').then(() => {}),
  )
  assert.deepEqual(fetchedEngines(), new Set(['core', 'pdfium']))
})

test('Tesseract and NER on a scan match the native run', async () => {
  assertMatches(native, await readLetter(false))
})

test('the display helpers show a row, and its text only as text', async () => {
  const shown = await page.evaluate(async () => {
    const { image, text, ner } = row
    const markup = '<img src=x onerror=alert(1)>'
    const hostile = { ...text, text: markup, bboxes: [{ ...text.bboxes[0], text: markup }] }
    const entities = [{ entity_group: markup, word: markup, score: 1, start: 0, end: 4, boxes: [] }]
    const body = octavo.renderInto(
      'body',
      octavo.boxOverlay(image, text, ner),
      octavo.visualizeNer(text, ner),
      ...[octavo.showText, octavo.showJson, octavo.showBoxes].map((show) => show(hostile)),
      octavo.showNer({ ...ner, entities }),
      octavo.showImage({ ...image, exception: markup }),
    )
    await document.images[0].decode()
    // A layout that stretches the overlay must not move the boxes off their words.
    body.style = 'display:grid;grid-template:3000px/600px'
    const place = (selector) => JSON.stringify(body.querySelector(selector).getBoundingClientRect())
    return {
      images: Array.from(document.images, (it) => it.naturalWidth),
      aligned: place('svg') === place('img'),
      rectangles: body.querySelectorAll('rect').length,
      marks: body.querySelectorAll('mark').length,
      context: body.children[1].textContent === text.text,
      alert: body.querySelector('[role=alert]').textContent === markup,
    }
  })
  const { text, ner } = await page.evaluate(() => ({ text: row.text, ner: row.ner }))
  assert.deepEqual(shown, {
    images: [2480],
    aligned: true,
    rectangles: text.bboxes.length + ner.entities.flatMap((it) => it.boxes).length,
    marks: ner.entities.length,
    context: true,
    alert: true,
  })
})

test('a corrupt file gives an error row, and the next file works', async () => {
  const rows = await page.evaluate(async () => {
    const letter = await (await fetch('/letter.pdf')).blob()
    const damaged = new Blob(['%PDF-1.7\n', new Uint8Array(999).fill(7), '\n%%EOF\n'])
    const reader = new octavo.Pipeline([new octavo.PdfToImage({ resolution: 72 })])
    const rows = await reader.transform([damaged, letter.slice(0, 9999), letter])
    return rows.map(({ image }) => image.exception || image.width)
  })
  assert.match(rows[0], /^PdfToImage: .*damaged/)
  assert.match(rows[1], /^PdfToImage: .*truncated/)
  assert.equal(rows[2], 596)
})

/** The rows of a pipeline, without their binary columns. */
const rowsOf = (stages, file) =>
  page.evaluate(
    async ([stages, file]) => {
      const input = { content: await (await fetch(file)).blob(), value: 'Ann Lee' }
      const rows = await octavo
        .pipelineFromDescriptors(stages)
        .transform(input, { images: 'preview' })
      return JSON.parse(
        JSON.stringify(rows, (_, it) => (it instanceof Uint8Array ? undefined : it)),
      )
    },
    [stages, file],
  )

test('PP-OCR on a scan matches the native run', async () => {
  const [{ text }] = await rowsOf(BUILT_IN_PIPELINES.ocr, '/letter.pdf')
  assertAgree(nativeRows('ocr', LETTER)[0].text, text)
})

for (const [name, expected] of Object.entries({
  'browser.md': /Daniel\s+Okafor/,
  'builder.md': /PipelineModel/,
  'writing-a-stage.md': /Instruments/,
})) {
  test(`the examples of ${name} run in order, as one program`, async () => {
    const manual = readFileSync(join(ROOT, 'docs', name), 'utf8')
    const program = [...manual.matchAll(/^```[jt]s\n(.*?)^```/gms)]
      .map(([, code]) => code.replace(/^import (\{.*\}) from 'octavo'/gm, 'const $1 = octavo;'))
      .join(';\n')
    const printed = await page.evaluate(`(async () => {
      const file = await (await fetch('/letter.pdf')).blob()
      const printed = []
      const console = { log: (...values) => printed.push(...values), warn: (it) => { throw it } }
      ;${program}
      return printed.join()
    })()`)
    assert.match(printed, expected)
  })
}

test('every stage runs', async (t) => {
  for (const spec of STAGE_SPECS) {
    await t.test(spec.name, async () => {
      const { stages, scan } = stageCase(spec, chat.url)
      const rows = await rowsOf(stages, scan ? '/letter.pdf' : '/line.pdf')
      assert.ok(rows.length > 0)
      for (const row of rows) assert.deepEqual([failureOf(row), row.out.exception ?? ''], ['', ''])
    })
  }
})

test('WebGPU gives the entities that the CPU does', async () => {
  const entitiesOn = async (provider) => {
    await page.evaluate((it) => void octavo.configure({ executionProviders: [it] }), provider)
    const options = { model: 'tiny/tagger', quantize: false }
    const stages = [{ type: 'TextToDocument' }, { type: 'Ner', options }]
    const [{ ner }] = await rowsOf(stages, '/line.pdf')
    return (
      ner.exception || ner.entities.map((it) => [it.word, it.entity_group, it.score.toFixed(3)])
    )
  }
  const expected = await entitiesOn('wasm')
  assert.deepEqual(expected[0].slice(0, 2), ['Ann Lee', 'PER'])
  assert.deepEqual(await entitiesOn('webgpu'), expected)
})

test('nothing is sent, and nothing is asked of anyone but the hosts that were named', () => {
  const origins = new Set(requested.map((url) => new URL(url).origin))
  assert.deepEqual(origins, new Set([site.url, models.url, chat.url]))
  for (const { method, url, headers, bodyBytes } of [...site.requests, ...models.requests]) {
    assert.deepEqual([method, bodyBytes], ['GET', 0])
    assert.match(url, /^[\w./-]{1,120}$/)
    assert.doesNotMatch(url + JSON.stringify(headers), /private-letter|Marsh|Merkel/)
  }
  const weights = models.requests.filter(({ url }) =>
    url.endsWith('bert-base-NER/model.safetensors'),
  )
  assert.equal(weights.length, 1)
})

test('200 pages take flat memory, and leave the page responsive', async (t) => {
  await visit(site.url)
  const megabytes = []
  await page.exposeFunction('weigh', () => megabytes.push(rendererMegabytes(context)))
  const { texts, ticks, seconds } = await page.evaluate(async () => {
    const reader = new octavo.Pipeline([
      new octavo.PdfToImage({ resolution: 100 }),
      new octavo.TesseractOcr({ psm: 6 }),
    ])
    const texts = []
    const start = performance.now()
    let ticks = 0
    setInterval(() => ticks++, 50)
    for await (const row of reader.stream('/long.pdf')) {
      if (texts.push(row.text.text) % 50 === 0) await weigh()
    }
    return { texts, ticks, seconds: (performance.now() - start) / 1000 }
  })
  t.diagnostic(`MB at each 50th page: ${megabytes.map(Math.round)}; ${ticks} ticks in ${seconds} s`)
  assert.deepEqual(texts, numbered(200))
  // Keeping each page's grey pixels would add 145 MB.
  assert.ok(megabytes[0] > 0 && megabytes.at(-1) - megabytes[0] < 60)
  // A timer drops the ticks that fall while its thread is busy.
  assert.ok(ticks > 0.8 * seconds * 20)
})

test('a second visit works without the model host', async () => {
  models.close()
  await visit(site.url)
  // In 8 bits, the default, each platform rounds in its own way, which can tip a doubtful word.
  assertMatches(nativeLetter(true), await readLetter(true), 0.6)
})

test("it also works under Vite's development server", async (t) => {
  const server = await createServer({
    root: project,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  })
  t.after(() => server.close())
  await visit((await server.listen()).resolvedUrls.local[0])
  const text = await page.evaluate(
    async (bytes) => {
      const reader = new octavo.Pipeline([new octavo.PdfToImage(), new octavo.TesseractOcr()])
      const [row] = await reader.transform(new Uint8Array(bytes))
      return row.text.exception || row.text.text
    },
    [...pdfOf(['In development'])],
  )
  assert.equal(text, 'In development')
})
