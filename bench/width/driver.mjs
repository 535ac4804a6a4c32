/** node driver.mjs Node|Browser: runs jobs on the npm package, as interfaces.py describes. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { MODELS, ROOT } from '../../tests/js/support/files.mjs'
import { serveFolders } from '../../tests/js/support/server.mjs'

// These three run in Node or in the page, so they name nothing outside themselves.
async function load({ url, settings }) {
  globalThis.octavo = await import(url)
  octavo.configure({ numThreads: 1, ...settings })
}

async function prepare(job) {
  const files = job.files.map(([name, text]) => ({
    path: name,
    content: Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)),
  }))
  let inputs = [...job.rows, ...files]
  if (job.before.length) inputs = await octavo.pipelineFromDescriptors(job.before).transform(inputs)
  globalThis.job = { ...job, files: [], inputs }
  return {}
}

async function run() {
  const pipeline = octavo.pipelineFromDescriptors(job.stages)
  const rows = await pipeline.transform(job.inputs, { images: job.encodes ? 'full' : 'none' })
  return { rows: rows.length, failure: rows.map(octavo.failureOf).find(Boolean) }
}

async function inNode() {
  await load({ url: pathToFileURL(join(ROOT, 'js/dist/index.js')).href })
  return { evaluate: (work, argument) => work(argument), close() {} }
}

async function inBrowser() {
  const { launchChromium } = await import('../../tests/js/support/chromium.mjs')
  const server = await serveFolders({ '/models/': MODELS, '/': join(ROOT, 'js/dist') })
  const context = await launchChromium({
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
  const page = await context.newPage()
  await page.goto(`${server.url}/index.js`)
  await page.evaluate(load, { url: '/index.js', settings: { modelHost: '/models' } })
  return {
    evaluate: (work, argument) => page.evaluate(work, argument),
    close: () => context.close().finally(server.close),
  }
}

function readJob(path) {
  const job = JSON.parse(readFileSync(path, 'utf8'))
  const lines = job.rows ? readFileSync(job.rows, 'utf8').trim().split('\n') : []
  return {
    ...job,
    rows: lines.map((line) => JSON.parse(line)),
    files: job.files.map((file) => [file, readFileSync(file, 'base64')]),
  }
}

const place = await (process.argv[2] === 'Node' ? inNode() : inBrowser())
for await (const line of createInterface({ input: process.stdin })) {
  const answer = line ? place.evaluate(prepare, readJob(line)) : place.evaluate(run)
  console.log(JSON.stringify(await answer.catch((error) => ({ failure: error.message }))))
}
await place.close()
