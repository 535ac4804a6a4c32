/** When a model moves to the GPU. Both devices are stand-ins; site.test.mjs runs WebGPU itself. */
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { runnerImport } from 'vite'
import { ROOT } from './support/files.mjs'

const { withTrial } = (await runnerImport(join(ROOT, 'js/src/ports/inference.ts'))).module

/** The device that answers each of eight runs. The CPU takes 10 ms, and always gives 1. */
async function answers(t, gpuMs, gpuValue) {
  let now = 0
  t.mock.method(performance, 'now', () => now)
  const device = (name, ms, value) => ({
    release() {},
    async run([run]) {
      now += ms
      return [{ name, element: 1, bytes: new Uint8Array(Float32Array.of(0, value(run)).buffer) }]
    },
  })
  const network = withTrial(
    device('c', 10, () => 1),
    device('G', gpuMs, gpuValue),
  )
  let names = ''
  for (let run = 0; run < 8; run++) names += (await network.run([run]))[0].name
  return names
}

const failsAt = (when) => (run) => (run === when ? assert.fail('The device was lost.') : 1)

for (const [name, ms, value, expected] of [
  ['is faster and agrees takes over', 1, () => 1.00001, 'ccccGGGG'],
  ['is slower is dropped', 20, () => 1, 'cccccccc'],
  ['disagrees once is dropped', 1, (run) => (run === 2 ? 1.01 : 1), 'cccccccc'],
  ['gives NaN is dropped', 1, () => Number.NaN, 'cccccccc'],
  ['fails later hands back', 1, failsAt(6), 'ccccGGcc'],
]) {
  test(`a GPU that ${name}`, async (t) => assert.equal(await answers(t, ms, value), expected))
}
