/** A pipeline as source code, which means the same in each language. */
import { getStageSpec } from './catalogue.js'
import type { StageDescriptor, StageSettings } from './descriptor.js'
import { ConfigError, refuseUnknown } from './errors.js'
import { cppLiteral, jsonLiteral, pythonLiteral, shellWord, typescriptLiteral } from './literals.js'
import type { ParamSpec, StageSpec } from './spec.js'

export type Language = 'typescript' | 'python' | 'cpp' | 'json'

export interface CodeOptions {
  /** By default `typescript`. */
  language?: Language
  /** The pipeline's name; by default `pipeline`. */
  variable?: string
  /** Whether to start with the imports; by default true. */
  imports?: boolean
  /** Spaces for each level; by default 4. */
  indent?: number
  /** The length past which a list is broken into lines; by default 100. */
  width?: number
  /** A file's name. If given, the code goes on to read that file into `rows`. */
  input?: string
}

interface Spelling {
  name: string
  /** In the order of the stage's parameters, which C++ insists on. */
  options: [name: string, value: unknown][]
  settings: [name: string, value: unknown][]
}

type Style = Required<Omit<CodeOptions, 'language' | 'input'>> & { input?: string | undefined }

const SETTINGS = ['id', 'enabled', 'when', 'barrier', 'runtime'] as const
const USUAL_SETTINGS: StageSettings = { id: '', enabled: true, barrier: false }

const same = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other)

/** What to write for a parameter, in ScaleDP-TS's unit; undefined if every language assumes it. */
function needed(spec: StageSpec, param: ParamSpec, given: unknown): unknown {
  const { python, typescript } = param.default
  if (param.secret) return undefined
  if (param.name === 'keepInputData' && given == null) {
    // Only `true` can be spelled out: `false` would drop the column before its later readers.
    return spec.keepsInput.typescript && !spec.keepsInput.python ? true : undefined
  }
  const value = given === undefined ? typescript : given
  // A model is always named: Python warns of a default that is not ScaleDP's.
  if (same(python, typescript) && same(value, python) && param.name !== 'model') return undefined
  if (param.json && typeof value === 'object') return JSON.stringify(value)
  return param.type === 'strings' && typeof value === 'string' ? [value] : value
}

function spell(descriptor: StageDescriptor, inPythonUnits: boolean): Spelling {
  const spec = getStageSpec(descriptor.type)
  if (!spec) throw new ConfigError(`There is no stage "${descriptor.type}".`)
  const { partitionMap: _1, numPartitions: _2, batchSize: _3, ...given } = descriptor.options ?? {}
  const names = spec.params.map(({ name }) => name)
  refuseUnknown(given, names, `${spec.name} parameter`)

  const options = new Map<string, unknown>()
  for (const param of spec.params) {
    const value = needed(spec, param, descriptor.options?.[param.name])
    const converts = inPythonUnits && typeof value === 'number' && param.typescriptUnit !== 1
    if (converts) options.set(param.name, Number((value * param.typescriptUnit).toPrecision(15)))
    else if (value !== undefined) options.set(param.name, value)
  }
  // ScaleDP-TS saves an `inputCol` that it does not read beside `inputCols`.
  if (options.has('inputCols')) options.delete('inputCol')
  const settings = SETTINGS.filter((key) => !(inPythonUnits && key === 'runtime'))
    .filter((key) => descriptor[key] != null && descriptor[key] !== USUAL_SETTINGS[key])
    .map((key): [string, unknown] => [key, descriptor[key]])
  return { name: spec.name, options: [...options], settings }
}

/** Items between brackets: on one line if that fits two levels in, or else one a line. */
function wrapped(open: string, items: string[], close: string, { indent, width }: Style): string {
  if (items.length === 0) return open.trimEnd() + close.trimStart()
  const line = open + items.join(', ') + close
  if (!line.includes('\n') && 2 * indent + line.length < width) return line
  return block(open.trimEnd(), items, close.trimStart(), indent)
}

function block(open: string, items: string[], close: string, indent: number): string {
  const lines = items.map((item) => `${item},`.replace(/^/gm, ' '.repeat(indent)))
  return [open, ...lines, close].join('\n')
}

function paragraphs(...parts: (string | false)[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`
}

/** The names to import, with as many on each line as fit. */
function imported(pipeline: string, stages: Spelling[], { indent, width }: Style): string[] {
  const lines: string[] = []
  for (const name of [...new Set([pipeline, ...stages.map((it) => it.name)])].sort()) {
    const longer = `${lines.at(-1)}, ${name}`
    if (lines.length > 0 && indent + longer.length < width) lines[lines.length - 1] = longer
    else lines.push(name)
  }
  return lines
}

function typescript(stages: Spelling[], style: Style): string {
  const { variable, imports, indent, input } = style
  const fields = (entries: Spelling['options']): string[] =>
    entries.map(([name, value]) => `${name}: ${typescriptLiteral(value)}`)
  const items = stages.map(({ name, options, settings }) => {
    const stage = options.length
      ? wrapped(`new ${name}({ `, fields(options), ' })', style)
      : `new ${name}()`
    if (settings.length === 0) return stage
    return wrapped('{ ', [`stage: ${stage}`, ...fields(settings)], ' }', style)
  })
  return paragraphs(
    imports && wrapped('import { ', imported('Pipeline', stages, style), " } from 'octavo'", style),
    block(`const ${variable} = new Pipeline([`, items, '])', indent),
    input !== undefined && `const rows = await ${variable}.transform(${typescriptLiteral(input)})`,
  )
}

function python(stages: Spelling[], style: Style): string {
  const { variable, imports, indent, input } = style
  const keywords = (entries: Spelling['options']): string[] =>
    entries.map(([name, value]) => `${name}=${pythonLiteral(value)}`)
  const items = stages.map(({ name, options, settings }) => {
    const stage = wrapped(`${name}(`, keywords(options), ')', style)
    if (settings.length === 0) return stage
    return wrapped(`${stage}.setSettings(`, keywords(settings), ')', style)
  })
  const names = imported('PipelineModel', stages, style)
  const line = `from octavo import ${names.join(', ')}`
  return paragraphs(
    imports &&
      (line.length <= style.width ? line : block('from octavo import (', names, ')', indent)),
    block(`${variable} = PipelineModel([`, items, '])', indent),
    input !== undefined && `rows = ${variable}.transform(${pythonLiteral(input)})`,
  )
}

function cpp(stages: Spelling[], style: Style): string {
  const { variable, imports, indent, input } = style
  const members = (entries: Spelling['options']): string[] =>
    entries.map(([name, value]) => `.${name} = ${cppLiteral(value)}`)
  const items = stages.map(({ name, options, settings }) => {
    const stage = wrapped(`octavo::${name}{`, members(options), '}', style)
    if (settings.length === 0) return stage
    return wrapped(`octavo::Stage(${stage}).with({`, members(settings), '})', style)
  })
  const statements = paragraphs(
    block(`const octavo::Pipeline ${variable}{`, items, '};', indent),
    input !== undefined && `const auto rows = ${variable}.transform(${cppLiteral(input)});`,
  )
  if (!imports) return statements
  const main = `int main() {\n${statements.replace(/^(?=.)/gm, ' '.repeat(indent))}}\n`
  return `#include <octavo/octavo.hpp>\n\n${input === undefined ? statements : main}`
}

function json(stages: Spelling[], style: Style): string {
  const fields = (entries: Spelling['options']): string[] =>
    entries.map(([name, value]) => `"${name}": ${jsonLiteral(value)}`)
  const items = stages.map(({ name, options, settings }) => {
    const given = options.length ? [wrapped('"options": { ', fields(options), ' }', style)] : []
    return wrapped('{ ', [`"type": "${name}"`, ...given, ...fields(settings)], ' }', style)
  })
  // No literal holds a line break, so each of these commas is the last of a block.
  return paragraphs(block('[', items, ']', style.indent).replace(/,(?=\n *[\]}])/g, ''))
}

const WRITERS = { typescript, python, cpp, json }

/**
 * Writes the options that are not defaults, those whose default differs between the languages, and
 * each `model`. Secrets are left out. Throws ConfigError for an unknown stage or parameter.
 */
export function pipelineCode(
  descriptors: readonly StageDescriptor[],
  options: CodeOptions = {},
): string {
  const {
    language = 'typescript',
    variable = 'pipeline',
    imports = true,
    indent = 4,
    width = 100,
    input,
    ...others
  } = options
  refuseUnknown(
    others,
    ['language', 'variable', 'imports', 'indent', 'width', 'input'],
    'code option',
  )
  refuseUnknown({ [language]: true }, Object.keys(WRITERS), 'language')
  if (!/^[A-Za-z_]\w*$/.test(variable)) throw new ConfigError(`"${variable}" is no variable name.`)
  const stages = descriptors.map((it) => spell(it, language === 'python' || language === 'cpp'))
  return WRITERS[language](stages, { variable, imports, indent, width, input })
}

/** The POSIX shell command that runs a pipeline file on an input, and prints the rows. */
export function shellCommand(pipelineFile: string, input: string): string {
  const path = (name: string): string => shellWord(name.startsWith('-') ? `./${name}` : name)
  return `octavo run ${path(pipelineFile)} ${path(input)} --format jsonl`
}
