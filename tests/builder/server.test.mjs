import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { ROOT } from '../js/support/files.mjs'
import { OCTAVO, scratch, startBuilder } from './support.mjs'

const folder = scratch()
const weights = Buffer.from(Array.from({ length: 3_000_000 }, (_, i) => i % 251))
mkdirSync(join(folder, 'models/owner/name/onnx'), { recursive: true })
writeFileSync(join(folder, 'models/owner/name/onnx/model.onnx'), weights)
writeFileSync(join(folder, 'models/owner/name/page.html'), '<p>')
writeFileSync(join(folder, 'private.txt'), 'private')
const server = await startBuilder({ env: { OCTAVO_MODELS: join(folder, 'models') } })
const { port } = new URL(server.url)
after(server.close)

/** Sends the path as it is written, which `fetch` would tidy. */
function ask(path, headers = { 'Sec-Fetch-Site': 'same-origin' }, method = 'GET') {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, headers, method }, async (response) => {
      const body = Buffer.concat(await response.toArray())
      resolve({ status: response.statusCode, headers: response.headers, body })
    })
      .on('error', reject)
      .end()
  })
}

test('it serves the site under a strict policy', async () => {
  const { status, headers, body } = await ask('/')
  assert.equal(status, 200)
  assert.match(headers['content-security-policy'], /frame-ancestors 'none'/)
  assert.match(String(body), /Content-Security-Policy" content="default-src (&#39;|')none/)
})

test('it listens on loopback alone', () => {
  const suffix = `:${Number(port).toString(16).toUpperCase().padStart(4, '0')}`
  const listening = ['/proc/net/tcp', '/proc/net/tcp6']
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === '0A' && local.endsWith(suffix))
  assert.deepEqual(
    listening.map(([, local]) => local),
    [`0100007F${suffix}`],
  )
})

test('it refuses other host names, and uploads', async () => {
  assert.equal((await ask('/', { Host: `localhost:${port}` })).status, 200)
  assert.equal((await ask('/', { Host: `localhost.example.com:${port}` })).status, 403)
  assert.equal((await ask('/', {}, 'POST')).status, 405)
})

test('no path leaves the site or a model', async () => {
  for (const path of [
    '/../../../CMakeCache.txt',
    '/%2e%2e/%2e%2e/%2e%2e/CMakeCache.txt',
    `/${folder}/private.txt`,
    '/assets',
    '/models/owner/name/../../../private.txt',
    '/models/owner/name/..%2f..%2f..%2fprivate.txt',
    `/models/owner/name/${folder}/private.txt`,
  ]) {
    assert.equal((await ask(path)).status, 404, path)
  }
})

test('it gives models to its own page alone, and never as a page', async () => {
  const path = '/models/owner/name/onnx/model.onnx'
  assert.ok((await ask(path)).body.equals(weights))
  assert.equal((await ask(path, { 'Sec-Fetch-Site': 'cross-site' })).status, 403)
  assert.equal((await ask('/models/owner/name/vocab.txt')).status, 404)
  const { headers } = await ask('/models/owner/name/page.html')
  assert.equal(headers['content-type'], 'application/octet-stream')
})

test('a port that is taken is an error', () => {
  const { status, stderr } = spawnSync(OCTAVO, ['builder', '--no-open', '--port', port], {
    timeout: 20_000,
  })
  assert.equal(status, 2)
  assert.match(String(stderr), new RegExp(`Cannot listen on port ${port}`))
})

test('it opens its address in a browser', async (t) => {
  const opened = join(folder, 'opened')
  const script = `#!/bin/sh\nprintf %s "$1" >${opened}.part && /bin/mv ${opened}.part ${opened}\n`
  writeFileSync(join(folder, 'xdg-open'), script, { mode: 0o755 })
  const other = await startBuilder({ args: ['--port', '0'], env: { PATH: folder } })
  t.after(other.close)
  for (let tries = 0; tries < 400 && !existsSync(opened); tries++) await setTimeout(50)
  assert.equal(readFileSync(opened, 'utf8'), other.url)
})

test('it says so if the site is not built', () => {
  const lib = join(folder, 'lib')
  for (const file of ['liboctavo.so', 'octavo-builder']) {
    cpSync(join(ROOT, 'build/lib', file), join(lib, file), { dereference: true })
  }
  const env = { ...process.env, LD_LIBRARY_PATH: lib }
  const { status, stderr } = spawnSync(OCTAVO, ['builder', '--no-open', '--port', '0'], {
    env,
    timeout: 20_000,
  })
  assert.equal(status, 2)
  assert.match(String(stderr), /site is not built.*\.\/dev run builder/)
})
