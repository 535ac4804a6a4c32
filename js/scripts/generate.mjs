/** Writes the classes, types and data that derive from the core's registry. */

/**
 * @typedef {import('../src/spec.js').ParamSpec} ParamSpec
 * @typedef {import('../src/spec.js').StageSpec} StageSpec
 * @typedef {object} Registry
 * @property {StageSpec[]} stages
 * @property {Record<string, Record<string, string>>} schemas
 * @property {Record<string, unknown>} pipelines
 * @property {Record<string, number>} hues
 * @property {string} noEmbeddedImages
 */

const json = JSON.stringify

/** @param {string} text */
const comment = (text) => `/** ${text.replaceAll('*/', '*\\/')} */`

/** @type {(type: string) => string} */
function fieldType(type) {
  if (type.startsWith('array<')) return `${fieldType(type.slice('array<'.length, -1))}[]`
  const binary = 'Uint8Array<ArrayBuffer>'
  return { int: 'number', double: 'number', binary, variant: 'unknown' }[type] ?? type
}

/** @param {Registry} registry */
function schemas({ schemas, hues, noEmbeddedImages }) {
  return [
    ...Object.entries(schemas).flatMap(([name, fields]) => [
      `export interface ${name} {`,
      ...Object.entries(fields).map(([field, type]) => `  ${field}: ${fieldType(type)}`),
      '}',
    ]),
    `export type SchemaName = ${Object.keys(schemas)
      .map((name) => json(name))
      .join(' | ')}`,
    comment('The one `exception` that is no failure: it means "nothing to do".'),
    `export const NO_EMBEDDED_IMAGES = ${json(noEmbeddedImages)}`,
    comment('The entity groups that have a hue of their own.'),
    `export const GROUP_HUES: ReadonlyMap<string, number> = new Map(${json(Object.entries(hues))})`,
  ]
}

/** @param {ParamSpec} param */
function parameter(param) {
  const { name, type, nullable, choices, help } = param
  const fallback = param.default.typescript
  const text = choices.map((choice) => json(choice)).join(' | ') || 'string'
  const types = {
    boolean: 'boolean',
    integer: 'number',
    number: 'number',
    string: param.json ? 'string | object' : text,
    strings: `readonly (${text})[] | ${text}`,
  }
  return [
    `  ${comment(fallback === null ? help : `${help} Default: \`${json(fallback)}\`.`)}`,
    `  ${name}?: ${types[type]}${nullable ? ' | null' : ''}`,
  ]
}

/** @param {Registry} registry */
function stages({ stages }) {
  return [
    "import { BuiltInStage } from '../stage.js'",
    ...stages.flatMap(({ name, aliases, summary, params }) => [
      `export interface ${name}Params {`,
      ...params.flatMap(parameter),
      '}',
      comment(summary),
      `export class ${name} extends BuiltInStage<${name}Params> {`,
      `  constructor(params: ${name}Params = {}) { super(${json(name)}, params) }`,
      '}',
      ...aliases.map((alias) => `export { ${name} as ${alias} }`),
    ]),
    comment('Every built-in class, by name.'),
    'export const STAGE_CLASSES = new Map<string, new (params: object) => BuiltInStage>([',
    ...stages.map(({ name }) => `  [${json(name)}, ${name}],`),
    '])',
  ]
}

/** @param {Registry} registry */
function catalogue({ stages, pipelines }) {
  return [
    "import type { StageDescriptor } from '../descriptor.js'",
    "import type { StageSpec } from '../spec.js'",
    comment('Every stage, by group and then by name.'),
    `export const STAGE_SPECS: readonly StageSpec[] = ${json(stages)}`,
    comment('The pipelines that the command line runs by name.'),
    `export const BUILT_IN_PIPELINES: Record<${Object.keys(pipelines)
      .map((name) => json(name))
      .join(' | ')}, StageDescriptor[]> = ${json(pipelines)}`,
  ]
}

/**
 * @param {Registry} registry
 * @returns {[name: string, text: string][]}
 */
export function generatedFiles(registry) {
  return Object.entries({ catalogue, schemas, stages }).map(([name, write]) => [
    `${name}.ts`,
    ['// Generated from the registry by scripts/generate.mjs.', ...write(registry), ''].join('\n'),
  ])
}
