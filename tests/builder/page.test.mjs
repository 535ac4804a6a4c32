/** The builder in Chromium, as `octavo builder` serves it. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { copyFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { BUILT_IN_PIPELINES, STAGE_SPECS } from 'octavo'
import { serveChat } from '../js/support/chat.mjs'
import { launchChromium } from '../js/support/chromium.mjs'
import { LETTER, numbered, pdfOf, ROOT } from '../js/support/files.mjs'
import { serve, serveFolders } from '../js/support/server.mjs'
import { linkTo, rowsOf, scratch, startBuilder, User } from './support.mjs'

const [server, browser] = await Promise.all([
  startBuilder(),
  launchChromium({ reducedMotion: 'reduce' }),
])
after(() => Promise.all([server.close(), browser.close()]))
const folder = scratch()

const TEXT_LAYER = [{ type: 'PdfToDocument' }]
const MARKUP = '<img src=x onerror=alert(1)><b id=injected>'

/** A fresh visit, which fails on any script error, breach of the policy or request elsewhere. */
async function visit(
  t,
  suffix = '',
  { viewport = { width: 1360, height: 860 }, site = server.url, elsewhere } = {},
) {
  const page = await browser.newPage()
  const faults = []
  page.setDefaultTimeout(90_000)
  // From the start: to begin listening takes a moment, in which a chooser would be missed.
  page.on('filechooser', () => {})
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()))
  page.on('request', (request) => {
    const known = [site, 'blob:', elsewhere].some((it) => request.url().startsWith(it))
    const harmless = request.method() === 'GET' || request.url().startsWith(elsewhere)
    if (!known || !harmless) faults.push(`${request.method()} ${request.url()}`)
  })
  t.after(async () => {
    await page.evaluate(() => localStorage.clear())
    await page.close()
    assert.deepEqual(faults, [])
  })
  await page.setViewportSize(viewport)
  await page.goto(site + suffix)
  await page.locator('.pipeline footer[aria-busy=false]').waitFor({ state: 'attached' })
  return { page, user: new User(page) }
}

test('the sample is read, and the generated code gives the same rows', async (t) => {
  const { page, user } = await visit(t)
  await user.button('Try the sample').click()
  await user.status(/^1 page in [\d.]+ m?s$/)
  const rows = rowsOf(await user.download('Rows'))
  assert.match(rows[0].text.text, /Daniel Okafor/)
  assert.equal(String(await user.download('Text')), `${rows[0].text.text}\n`)

  await t.test('text and page point at each other', async () => {
    const { x, y, width, height } = rows[0].text.bboxes.find(({ text }) => text === 'Daniel')
    await page.locator('.text span', { hasText: /^Daniel$/ }).hover()
    const lit = page.locator('.spotlight rect')
    assert.deepEqual([await lit.getAttribute('x'), await lit.getAttribute('y')], [`${x}`, `${y}`])

    await user.button('Run').hover()
    await page.locator('[data-lit]').waitFor({ state: 'detached' })
    const sheet = await page.locator('.sheet').boundingBox()
    const scale = sheet.width / 2480
    await page.mouse.move(sheet.x + (x + width / 2) * scale, sheet.y + (y + height / 2) * scale)
    assert.equal(await page.locator('[data-lit]').textContent(), 'Daniel')
  })

  copyFileSync(LETTER, join(folder, 'letter.pdf'))
  await t.test('TypeScript', async () => {
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
    const input = `${await user.code('TypeScript')}for (const row of rows) console.log(JSON.stringify(row))`
    const output = execFileSync(process.execPath, ['--input-type=module'], { input, cwd: folder })
    assert.deepEqual(rowsOf(output), rows)
  })

  await t.test('JSON, with its shell command', async () => {
    writeFileSync(join(folder, 'pipeline.json'), await user.code('JSON'))
    const command = await page.locator('.command code').textContent()
    const env = { ...process.env, PATH: `${join(ROOT, 'build/bin')}:${process.env.PATH}` }
    const [native] = rowsOf(execFileSync('sh', ['-c', command], { cwd: folder, env }))
    assert.deepEqual(Object.keys(native), Object.keys(rows[0]))
    assert.equal(native.text.text, rows[0].text.text)
    for (const [i, box] of native.text.bboxes.entries()) {
      for (const side of ['x', 'y', 'width', 'height']) {
        assert.ok(Math.abs(box[side] - rows[0].text.bboxes[i][side]) <= 2, `${side} of ${box.text}`)
      }
    }
  })
})

test('a corrupt file fails on its stage, and the next file works', async (t) => {
  const { page, user } = await visit(t, linkTo(TEXT_LAYER))
  await user.choose('broken.pdf', '%PDF-1.7 and no more')
  await user.status(/1 failed/)
  assert.match(
    await user.card('PdfToDocument').getByRole('alert').textContent(),
    /^PdfToDocument: /,
  )

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const data = new DataTransfer()
      data.items.add(new File([new Uint8Array(bytes)], 'three.pdf'))
      return data
    },
    [...pdfOf(numbered(3))],
  )
  await page.dispatchEvent('main', 'drop', { dataTransfer })
  await user.status(/^3 pages in [\d.]+ m?s$/)
  assert.equal(await page.getByRole('alert').count(), 0)
  await user.button('Page 3').click()
  assert.equal(await page.locator('.text').textContent(), 'Page 3')
  // The pipeline makes no picture, so the builder has rendered one, which stays out of the rows.
  await page.getByRole('img', { name: 'Page 3' }).waitFor()
  assert.deepEqual(Object.keys(rowsOf(await user.download('Rows'))[2]), [
    'path',
    'page',
    'document',
  ])
})

test('text from a document, a file name or a link stays text', async (t) => {
  const stages = [
    { type: 'PdfToDocument', id: MARKUP, options: { outputCol: MARKUP } },
    { type: MARKUP },
  ]
  const { page, user } = await visit(t, linkTo(stages))
  assert.ok((await user.card(MARKUP).getByRole('alert').textContent()).includes(MARKUP))
  await user.button(/<img/, user.card(MARKUP)).click()
  await user.button('Remove').click()
  await user.choose(`${MARKUP}.pdf`, pdfOf([MARKUP], { width: 500 }))
  await user.status(/^1 page in/)
  assert.equal(await page.locator('.text').textContent(), MARKUP)
  await page.locator('.text span').last().hover()
  assert.ok((await user.code('Python')).includes(MARKUP))
  await page.getByRole('tab', { name: 'Row' }).click()
  assert.equal(await page.locator('#injected, img[src=x]').count(), 0)
})

test('a pipeline is assembled, mended and run by keyboard alone', async (t) => {
  const { page, user } = await visit(t, linkTo([]))
  const { keyboard } = page
  const tabTo = async (target) => {
    for (
      let presses = 0;
      !(await target.evaluate((it) => it === document.activeElement));
      presses++
    ) {
      assert.ok(presses < 80, `Tab never reaches ${target}`)
      await keyboard.press('Tab')
    }
  }
  const press = async (target) => {
    await tabTo(target)
    await keyboard.press('Enter')
  }
  const add = async (type) => {
    await press(user.button('Add a stage'))
    await page.getByRole('dialog').waitFor()
    await keyboard.type(type)
    await keyboard.press('Enter')
    await user.card(type).waitFor()
  }
  const fill = async (label, text) => {
    await tabTo(page.getByLabel(label, { exact: true }))
    await keyboard.type(text)
    await keyboard.press('Enter')
  }

  await add('PdfToDocument')
  assert.match(await page.locator(':focus').textContent(), /Add a stage/)
  await fill('resolution', '-5')
  assert.match(await user.card('PdfToDocument').getByRole('alert').textContent(), /at least/)
  await keyboard.press('Control+A')
  await keyboard.type('144')
  await add('Ner')
  await page.locator('.listing', { hasText: 'resolution: 144' }).waitFor()
  await page.locator('.listing', { hasText: "inputCols: ['document']" }).waitFor()
  await press(user.button('Move up'))
  assert.match(await user.card('Ner').getByRole('alert').textContent(), /nothing writes before it/)
  assert.deepEqual(await user.stageTypes(), ['Ner', 'PdfToDocument'])
  await press(user.button('Remove'))
  await keyboard.press('Control+z')
  await press(user.button('Move down'))
  await tabTo(page.getByLabel('Enabled').last())
  await keyboard.press('Space')
  await page.locator('.listing', { hasText: 'enabled: false' }).waitFor()

  const chooser = page.waitForEvent('filechooser')
  await keyboard.press('Control+Enter')
  const buffer = Buffer.from(pdfOf(['one two three', 'four']))
  await (await chooser).setFiles({ name: 'a.pdf', mimeType: 'application/pdf', buffer })
  await user.status(/^2 pages in/)
  await tabTo(page.locator('.text'))
  await keyboard.press('ArrowRight')
  await keyboard.press('ArrowRight')
  await page.locator('.tag', { hasText: 'two' }).waitFor()
  await tabTo(user.button('Page 1'))
  await keyboard.press('ArrowRight')
  await page.locator('.text', { hasText: 'four' }).waitFor()
})

test('everything fits a phone', async (t) => {
  const { page, user } = await visit(t, linkTo(TEXT_LAYER), {
    viewport: { width: 340, height: 640 },
  })
  const assertFits = async () => {
    const outside = await page.evaluate(() =>
      [...document.querySelectorAll('button, input, select, dialog, main > section, .sheet')]
        .filter((it) => it.checkVisibility())
        .filter(
          (it) =>
            it.getBoundingClientRect().left < 0 || it.getBoundingClientRect().right > innerWidth,
        )
        .map((it) => it.outerHTML.slice(0, 80)),
    )
    assert.deepEqual(outside, [])
  }
  await user.button(/^PdfToDocument/).click()
  await assertFits()
  await user.button('Add a stage').click()
  await page.getByRole('dialog').waitFor()
  await assertFits()
  await user.button('Close').click()
  await user.button('Results').click()
  await user.choose(`${'a long name '.repeat(9)}.pdf`, pdfOf(numbered(2)))
  await user.status(/^2 pages in/)
  await page.locator('.text span').first().click()
  await page.locator('.tag').waitFor()
  await assertFits()
  await user.button('Code').click()
  assert.match(await user.code('JSON'), /PdfToDocument/)
  await assertFits()
})

test("ScaleDP-TS's export is imported, with its saved pipelines", async (t) => {
  const { page, user } = await visit(t)
  const stages = [
    { id: 'a1', type: 'PdfToImage', options: { resolution: 200 } },
    { id: 'b2', type: 'TesseractOcr', options: { keepFormatting: true } },
  ]
  const presets = [{ id: 'c3', name: 'Invoices', stages: TEXT_LAYER, savedAt: 1760000000000 }]
  await user.button('Import').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('textbox').fill('{"version": 2, "stages": []}')
  await user.button('Import', dialog).click()
  assert.match(await dialog.getByRole('alert').textContent(), /version 2/)
  await user.choose(
    'export.json',
    JSON.stringify({ version: 1, stages, presets }),
    'Choose a JSON file',
  )
  await page.locator('.listing', { hasText: 'keepFormatting: true' }).waitFor()

  await page.reload()
  await user.card('TesseractOcr').waitFor()
  await user.button(/^Pipeline export/i).click()
  await user.button(/^Invoices/).click()
  await user.card('PdfToDocument').waitFor()
})

test('a share link brings back the pipeline, and a bad one is explained', async (t) => {
  const stages = [{ type: 'PdfToDocument', options: { outputCol: 'tëxt ?>😀' } }]
  // In the query, as ScaleDP-TS makes them.
  const { page, user } = await visit(t, linkTo(stages).replace('#', '?'))
  await user.button('Share').click()
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue()
  assert.equal(link, server.url + linkTo(stages))
  await user.button('Close').click()

  await page.goto(`${server.url}#preset=builtin:tesseract`)
  await user.card('TesseractOcr').waitFor()
  await page.goto(link.slice(0, -9))
  await page.getByText('Cannot open the pipeline in this link').waitFor()
  assert.deepEqual(await user.stageTypes(), ['PdfToImage', 'TesseractOcr', 'ImageDrawBoxes'])
})

test('a host named in a link is not contacted until the user allows it', async (t) => {
  const host = await serve((_, response) => response.writeHead(404).end())
  t.after(host.close)
  const ner = {
    type: 'Ner',
    options: { inputCols: ['document'], model: `${host.url}/config.json` },
  }
  const { page, user } = await visit(t, linkTo([...TEXT_LAYER, ner]), { elsewhere: host.url })
  // Coming back to the stored draft must not launder it.
  await page.reload()
  assert.ok((await page.locator('.consent').textContent()).includes(host.url))
  await user.choose('a.pdf', pdfOf(['Helena Marsh']))
  await page.getByText('The pipeline names another site').waitFor()
  assert.deepEqual(host.requests, [])

  await user.button('Allow for this visit').click()
  await user.button('Run').click()
  await user.status(/1 failed/)
  assert.deepEqual(
    [...new Set(host.requests.map((it) => `${it.method} ${it.bodyBytes}`))],
    ['GET 0'],
  )
})

test("a link's language model gets no page until it is allowed, and no key is kept", async (t) => {
  const chat = await serveChat(() => ({ entities: [{ entity_group: 'PERSON', word: 'Ann Lee' }] }))
  t.after(chat.close)
  const options = { inputCols: ['document'], apiBase: chat.url, apiKey: 'the-strangers-key' }
  const link = linkTo([...TEXT_LAYER, { type: 'LLMNer', options }])
  const { page, user } = await visit(t, link, { elsewhere: chat.url })
  await user.choose('a.pdf', pdfOf(['For Ann Lee']))
  await page.getByText('The pipeline names another site').waitFor()
  assert.deepEqual(chat.requests, [])

  await user.card('LLMNer').locator('.card-head').dispatchEvent('click')
  const key = page.getByLabel('apiKey', { exact: true })
  assert.equal(await key.inputValue(), '')
  await key.fill('the-visitors-key')
  await key.blur()
  await user.button('Allow for this visit').click()
  await user.button('Run').click()
  await user.status(/^1 page in [\d.]+ m?s$/)
  assert.deepEqual(
    chat.asked.map((it) => [it.key, it.document]),
    [['Bearer the-visitors-key', 'For Ann Lee']],
  )
  const rows = await user.download('Rows')
  assert.equal(rowsOf(rows)[0].ner.entities[0].boxes.length, 2)
  const stored = await page.evaluate(() => JSON.stringify(localStorage) + location.href)
  assert.match(stored, /LLMNer/)
  assert.doesNotMatch(stored + rows, /visitors-key/)
})

test('extracted data has a tab of its own', async (t) => {
  const chat = await serveChat(() => ({ number: '20417', total: 197.5 }))
  t.after(chat.close)
  const options = { apiBase: chat.url, schema: { type: 'object', required: ['total'] } }
  const link = linkTo([{ type: 'PdfToImage' }, { type: 'LLMVisualExtractor', options }])
  const { page, user } = await visit(t, link, { elsewhere: chat.url })
  await user.button('Allow for this visit').click()
  await user.choose('a.pdf', pdfOf(['Total 197.50']))
  await user.status(/^1 page in [\d.]+ m?s$/)
  const shown = await page.getByRole('region', { name: 'The extracted data' }).textContent()
  assert.deepEqual(JSON.parse(shown), { number: '20417', total: 197.5 })
})

test('the site works from any static host, under any path', async (t) => {
  const host = await serveFolders({ '/tools/': join(ROOT, 'build/share/octavo/builder') })
  t.after(host.close)
  const { page, user } = await visit(t, linkTo(TEXT_LAYER), { site: `${host.url}/tools/` })
  await user.button('Try the sample').click()
  await user.status(/^1 page in [\d.]+ m?s$/)
  await page.getByRole('img', { name: 'Page 1' }).waitFor()
  assert.deepEqual(
    host.requests.filter(({ url }) => !url.startsWith('/tools/')),
    [],
  )
})

test('every built-in is sound, and every stage has a field for each parameter', async (t) => {
  const { page, user } = await visit(t)
  const openChooser = () => page.getByTitle('Start from another pipeline').click()
  await openChooser()
  await page.locator('.choice').first().waitFor()
  const names = await page.locator('.choice strong').allTextContents()
  // The built-ins, an empty one, and ScaleDP-TS's.
  assert.equal(names.length, Object.keys(BUILT_IN_PIPELINES).length + 1 + 11)
  for (const [i, name] of names.entries()) {
    if (i > 0) await openChooser()
    await page.locator('.choice').nth(i).click()
    await page.locator('.pipeline footer[aria-busy=false]').waitFor()
    assert.deepEqual(await page.getByRole('alert').allTextContents(), [], name)
  }

  await page.goto(server.url + linkTo(STAGE_SPECS.map(({ name }) => ({ type: name }))))
  for (const { name, params } of STAGE_SPECS) {
    await user.card(name).locator('.card-head').dispatchEvent('click')
    const labels = user.card(name).locator('.field > label')
    await labels.first().waitFor()
    const wanted = params.map((it) => it.name).filter((it) => !it.startsWith('inputCol'))
    assert.deepEqual((await labels.allTextContents()).sort(), [...wanted, 'when'].sort())
  }
})

test('a pipeline that joins pages offers its PDF, and no text of one page as if of all', async (t) => {
  const pages = [{ type: 'PdfToImage' }, { type: 'PdfToDocument', options: { outputCol: 'text' } }]
  const { user } = await visit(t, linkTo([...pages, { type: 'SearchablePdf' }]))
  await user.choose('two.pdf', pdfOf(numbered(2)))
  await user.status(/^2 pages in/)
  const input = await user.download('PDF')
  assert.match(String(execFileSync('pdftotext', ['-', '-'], { input })), /Page 1\s+Page 2/)
  assert.equal(await user.button('Text').count(), 0)
})

test('a person reviews the hits, and downloads the redacted PDF', async (t) => {
  const stages = [
    { type: 'PdfToImage', options: { resolution: 200 } },
    { type: 'PdfToDocument', options: { resolution: 200, outputCol: 'text' } },
    { type: 'RegexNer' },
    { type: 'Redact' },
  ]
  const { page, user } = await visit(t, linkTo(stages))
  const lines = ['Write to ann@example.com or bob@example.org today', 'Zephyr knows the password']
  await user.choose('mail.pdf', pdfOf(lines, { width: 420 }))
  await user.status(/^2 pages in/)
  await page.getByRole('checkbox', { name: /bob@example.org/ }).uncheck()

  await user.button('Page 2').click()
  await page.getByRole('img', { name: 'Page 2' }).waitFor()
  const { x, y, width } = await page.locator('.sheet').boundingBox()
  const moveTo = (across, down) =>
    page.mouse.move(x + (across * width) / 420, y + (down * width) / 420, { steps: 3 })
  await moveTo(14, 34)
  await page.mouse.down()
  await moveTo(65, 58)
  await page.mouse.up()
  await page.getByRole('checkbox', { name: /Drawn box/ }).waitFor()
  await page.getByRole('tab', { name: /^text/ }).click()
  await page.locator('.text').press('End')
  await page.keyboard.press('Enter')

  const input = await user.download('Download the redacted PDF')
  const words = String(execFileSync('pdftotext', ['-', '-'], { input }))
    .trim()
    .split(/\s+/)
  assert.deepEqual(words, ['Write', 'to', 'or', 'bob@example.org', 'today', 'knows', 'the'])
})
