/** The language-model stages, in Node. The core's own rules are tested in tests/llm. */
import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import { inspect } from 'node:util'
import * as octavo from 'octavo'
import { serveChat } from './support/chat.mjs'
import { pdfOf } from './support/files.mjs'

const { LLMExtractor, LLMVisualExtractor, PdfToImage, Pipeline } = octavo
const KEY = 'sk-Zq81mXw4Lr07TbN5vYc3Hd92'
const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] }

afterEach(octavo.resetConfig)
for (const name of ['OPENAI_API_KEY', 'OPENAI_BASE_URL']) delete process.env[name]

async function start(t, answer, options) {
  const server = await serveChat(answer)
  t.after(server.close)
  const stage = new LLMExtractor({ schema, apiBase: server.url, delay: 0, ...options })
  return { server, pipeline: new Pipeline([stage]) }
}

test('rides out a 429, a 500, and malformed and broken replies', async (t) => {
  const troubles = [
    (response) => response.writeHead(429, { 'Retry-After': '0.3' }).end(),
    (response) => response.writeHead(500).end(),
    (response) => response.end('{"choices": ['),
    (response) => response.writeHead(200).write('{', () => response.destroy()),
  ]
  const times = []
  const { pipeline } = await start(t, (_, response) => {
    times.push(performance.now())
    return troubles.length > 0 ? void troubles.shift()(response) : { n: 1 }
  })
  const [{ data }] = await pipeline.transform({ text: 'One' })
  assert.deepEqual([data.exception, JSON.parse(data.data), times.length], ['', { n: 1 }, 5])
  assert.ok(times[1] - times[0] >= 295)
})

test('a slow, cut-off or redirected reply fails its own row', async (t) => {
  const choices = [{ message: { content: '{"n": 1}' }, finish_reason: 'length' }]
  const answer = ({ document }, response) => {
    if (document === 'cut') response.end(JSON.stringify({ choices }))
    if (document === 'moved') response.writeHead(307, { Location: '/elsewhere' }).end()
    return document === 'fine' ? { n: 1 } : undefined
  }
  const { pipeline } = await start(t, answer, { timeout: 3, maxRetry: 1 })
  const rows = await pipeline.transform(['slow', 'cut', 'moved', 'fine'].map((text) => ({ text })))
  const expected = [/No reply came within 3 s/, /cut off/, /Redirects are not followed/, /^$/]
  for (const [i, { data }] of rows.entries()) assert.match(data.exception, expected[i])
})

test('requests overlap beyond the workers, up to the limit, and rows keep their order', async (t) => {
  octavo.configure({ numThreads: 1 })
  const held = []
  let most = 0
  const answer = async ({ document }) => {
    await new Promise((release) => {
      most = Math.max(most, held.push(release))
      if (held.length === 2) setTimeout(() => held.splice(0).forEach((it) => void it()), 100)
    })
    return { n: Number(document) }
  }
  const { pipeline } = await start(t, answer, { maxConcurrency: 2 })
  const numbers = [0, 1, 2, 3, 4, 5]
  const rows = await pipeline.transform(numbers.map((n) => ({ text: `${n}` })))
  assert.deepEqual([rows.map(({ data }) => JSON.parse(data.data).n), most], [numbers, 2])
})

test('aborting ends the request', async (t) => {
  const stop = new AbortController()
  let closed
  const { pipeline } = await start(t, (_, response) => {
    closed = new Promise((resolve) => response.on('close', resolve))
    stop.abort()
  })
  await assert.rejects(pipeline.transform({ text: 'One' }, { signal: stop.signal }), /abort/)
  await closed
})

test("the environment's key goes to an address in code, and not to one in data", async (t) => {
  process.env.OPENAI_API_KEY = KEY
  t.after(() => delete process.env.OPENAI_API_KEY)
  const { server, pipeline } = await start(t, () => ({ n: 1 }))
  await pipeline.transform({ text: 'One' })
  const descriptors = octavo.describePipeline(pipeline)
  await octavo.pipelineFromDescriptors(descriptors).transform({ text: 'One' })
  assert.deepEqual(
    server.asked.map(({ key }) => key),
    [`Bearer ${KEY}`, undefined],
  )
  const claiming = [{ ...descriptors[0], constructed: true }]
  assert.throws(() => octavo.pipelineFromDescriptors(claiming), octavo.ConfigError)
})

test('a key is sent, and is in no row, event, log, descriptor or code', async (t) => {
  const echo = ({ key }, response) => void response.writeHead(401).end(`Wrong: ${key}`)
  const { server, pipeline } = await start(t, echo, { apiKey: KEY })
  const events = []
  const rows = await pipeline.transform({ text: 'One' }, { onEvent: (it) => events.push(it) })
  assert.equal(server.asked[0].key, `Bearer ${KEY}`)
  assert.match(rows[0].data.exception, /Wrong: Bearer \[key\]/)
  const given = [{ type: 'LLMExtractor', options: { schema, apiKey: KEY } }]
  const code = ['typescript', 'python', 'cpp', 'json'].map((language) =>
    octavo.pipelineCode(given, { language }),
  )
  const shown = [rows, events, pipeline, octavo.describePipeline(pipeline), code]
  assert.ok(!(inspect(shown, { depth: 9 }) + JSON.stringify(shown)).includes(KEY))
})

test('a page goes as a picture, and its data comes back as an object', async (t) => {
  const { server } = await start(t, () => ({ n: 7 }))
  const extractor = new LLMVisualExtractor({ schema, apiBase: server.url })
  const pipeline = new Pipeline([new PdfToImage({ resolution: 36 }), extractor])
  const [{ data }] = await pipeline.transform(pdfOf(['Seven']))
  assert.deepEqual([data.exception, data.data], ['', { n: 7 }])
  assert.match(server.asked[0].content[1].image_url.url, /^data:image\/png;base64,iVBOR/)
})
