/** Each language's code is run, and must give the core the pipeline that it was written from. */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  BUILT_IN_PIPELINES,
  ConfigError,
  checkPipeline,
  describePipeline,
  pipelineCode,
  STAGE_SPECS,
  shellCommand,
} from 'octavo'
import { ROOT } from '../js/support/files.mjs'
import { scratch } from './support.mjs'

const folder = scratch()
symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
const AWKWARD = `'"\\ \`\${x}\` $(x) */ ??/ ,\n ] \r\t\u2028\u202e\u{e0001}\x7f1 é😀 </script>`

const page = { type: 'PdfToImage' }

/** A stage with its defaults, or with every parameter that has a unit of its own set. */
function alone(spec, withUnits) {
  const options = {}
  for (const { name, required, type, json, default: usual, typescriptUnit } of spec.params) {
    if (required && !usual.typescript?.length) options[name] = type === 'strings' ? ['x'] : 'x'
    // The core and JavaScript escape these two differently, to the same effect.
    if (json) options[name] = { title: AWKWARD.replace(/[\r\t]/g, '') }
    if (withUnits && typescriptUnit !== 1) options[name] = 0.25
  }
  return [{ type: spec.name, options }]
}

const PIPELINES = [
  ...Object.values(BUILT_IN_PIPELINES),
  ...STAGE_SPECS.map((spec) => alone(spec, false)),
  ...STAGE_SPECS.filter(({ params }) => params.some((it) => it.typescriptUnit !== 1)).map((spec) =>
    alone(spec, true),
  ),
  [],
  [
    // Out of the order of its parameters, under an alias, and with Spark's tuning.
    { type: 'PdfDataToImage', options: { pages: '1-2', resolution: 150, numPartitions: 4 } },
    {
      type: 'TesseractOcr',
      id: AWKWARD,
      barrier: true,
      options: { outputCol: AWKWARD, lang: 'fra' },
    },
    {
      type: 'Ner',
      enabled: false,
      options: { inputCols: [AWKWARD], whiteList: [AWKWARD, 'a\0b'] },
    },
    {
      type: 'TesseractOcr',
      when: {
        any: [
          { path: 'page', in: [0, null, AWKWARD] },
          { var: 'x', truthy: true },
        ],
      },
    },
  ],
  [
    page,
    { type: 'TesseractOcr' },
    { type: 'ImageDrawBoxes', options: { inputCol: 'unread', inputCols: ['image', 'text'] } },
  ],
]

/** Every column that some stage reads by default, of no known kind, so that any stage may stand alone. */
const COLUMNS = Object.fromEntries(
  STAGE_SPECS.flatMap(({ inputs }) => inputs.map(({ column }) => [column, null])),
)

/** Every option spelled out by the core. */
async function meaning(descriptors) {
  const { problems, descriptors: spelled } = await checkPipeline(descriptors, COLUMNS)
  assert.deepEqual(problems, [])
  return spelled
}

async function assertSame(actual) {
  assert.equal(actual.length, PIPELINES.length)
  for (const [i, stages] of PIPELINES.entries()) {
    assert.deepEqual(await meaning(actual[i]), await meaning(stages))
  }
}

const lines = (output) =>
  String(output)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

test('JSON means the same', () =>
  assertSame(PIPELINES.map((stages) => JSON.parse(pipelineCode(stages, { language: 'json' })))))

test('TypeScript means the same, and its types check', async () => {
  const files = PIPELINES.map((stages, i) => {
    const code = `${pipelineCode(stages)}export default pipeline\n`
    for (const extension of ['mjs', 'mts']) writeFileSync(join(folder, `${i}.${extension}`), code)
    return join(folder, `${i}`)
  })
  const modules = await Promise.all(files.map((file) => import(`${file}.mjs`)))
  await assertSame(modules.map((module) => describePipeline(module.default)))
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext']
  execFileSync(
    join(ROOT, 'node_modules/.bin/tsc'),
    [...flags, ...files.map((file) => `${file}.mts`)],
    { cwd: folder, stdio: 'inherit' },
  )
})

test('Python means the same', () => {
  const print = 'print(json.dumps(json.loads(pipeline.to_json())))\n'
  const parts = PIPELINES.map((stages) => pipelineCode(stages, { language: 'python' }) + print)
  const output = execFileSync(join(ROOT, '.venv/bin/python'), ['-W', 'error', '-'], {
    input: ['import json', ...parts].join('\n'),
    env: { ...process.env, PYTHONPATH: join(ROOT, 'build/python') },
    cwd: folder,
  })
  return assertSame(lines(output))
})

test('C++ means the same, and its whole program reads a file', async () => {
  const functions = PIPELINES.map(
    (stages) =>
      `{\n${pipelineCode(stages, { language: 'cpp', imports: false })}` +
      'std::puts(octavo::to_json(pipeline.descriptors()).c_str());\n}',
  )
  const input = join(ROOT, 'examples/letter.pdf')
  const program = pipelineCode([page], { language: 'cpp', input })
  const source = `#include <cstdio>\n${program}const int printed = [] {\n${functions.join('\n')}\nreturn 0;\n}();\n`
  const [lib, binary] = [join(ROOT, 'build/lib'), join(folder, 'program')]
  const includes = ['include', 'build/generated/include'].map((it) => `-I${join(ROOT, it)}`)
  const flags = ['-std=c++20', '-Wno-trigraphs', ...includes, '-o', binary]
  execFileSync('g++', [...flags, '-x', 'c++', '-', `-L${lib}`, `-Wl,-rpath,${lib}`, '-loctavo'], {
    input: source,
  })
  await assertSame(lines(execFileSync(binary)))
})

test('the shell gets each name as one word', () => {
  const command = shellCommand('-p.json', AWKWARD)
  const output = execFileSync('sh', ['-c', `octavo() { printf '%s\\0' "$@"; }; ${command}`])
  assert.deepEqual(String(output).split('\0'), [
    'run',
    './-p.json',
    AWKWARD,
    '--format',
    'jsonl',
    '',
  ])
})

test('code is short, and spells out only what differs', () => {
  const stages = [{ type: 'TesseractOcr', options: { psm: 6, scaleFactor: 1 } }]
  assert.equal(
    pipelineCode(stages, { variable: 'reader', indent: 2, input: 'a.pdf' }),
    `import { Pipeline, TesseractOcr } from 'octavo'

const reader = new Pipeline([
  new TesseractOcr({ psm: 6, outputType: 'tesseract', keepInputData: true }),
])

const rows = await reader.transform('a.pdf')
`,
  )
})

test('no name that is not in the registry reaches the code', () => {
  assert.throws(() => pipelineCode([{ type: 'alert(1)' }]), ConfigError)
  assert.throws(() => pipelineCode([{ ...page, options: { 'x: 1': 2 } }]), ConfigError)
  assert.throws(() => pipelineCode([page], { variable: 'a b' }), ConfigError)
  assert.throws(() => pipelineCode([page], { language: 'rust' }), ConfigError)
})
