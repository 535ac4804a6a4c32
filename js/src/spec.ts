/** The registry's descriptions, as `octavo stages --json` prints them. */
import type { StageDescriptor } from './descriptor.js'
import type { SchemaName } from './generated/schemas.js'

/** What a column holds. */
export type Kind =
  'boolean' | 'integer' | 'number' | 'string' | 'bytes' | 'list' | 'record' | SchemaName

/** Columns by name, in order. A kind is null if it is unknown. */
export type ColumnKinds = Record<string, Kind | null>

export type OptionValue = string | number | boolean | string[] | null

export interface ByDialect<T> {
  python: T
  typescript: T
}

export interface ParamSpec {
  name: string
  type: 'boolean' | 'integer' | 'number' | 'string' | 'strings'
  nullable: boolean
  default: ByDialect<OptionValue>
  help: string
  /** In Python's unit. */
  min: number | null
  max: number | null
  /** What a 1 in JavaScript is in Python's unit. */
  typescriptUnit: number
  choices: string[]
  /** If not empty, it names an optional input column of one of these kinds. */
  reads: Kind[]
  /** If set, it names an extra output column of this kind. */
  writes: Kind | null
  required: boolean
  secret: boolean
  /** Documents are sent there. */
  address: boolean
  /** It is JSON text, and may be given as an object instead. */
  json: boolean
  advanced: boolean
}

export interface StageSpec {
  name: string
  aliases: string[]
  group: 'read' | 'detect' | 'recognize' | 'entities' | 'extract' | 'transform' | 'write'
  summary: string
  inputs: { column: string; kinds: Kind[] }[]
  /** The last input may repeat. */
  moreInputs: boolean
  /** Null means the kind of the last input. */
  output: Kind | null
  /** The rows that it must see together. */
  scope: 'row' | 'page' | 'file' | 'run'
  /** The coordinates of its output: its first input's, the page's, points, or a new picture's. */
  frame: 'inherited' | 'page' | 'points' | 'own' | 'merged'
  /** It turns a file into a row a page. */
  paged: boolean
  keepsInput: ByDialect<boolean>
  params: ParamSpec[]
}

export interface Problem {
  /** The stage's position. */
  index: number
  message: string
}

export interface Wiring {
  /** At most one for each stage. The pipeline can run if there is none. */
  problems: Problem[]
  /** Each stage's id, as events and `execution_time` name it. */
  ids: string[]
  /** Those of the final rows. */
  columns: ColumnKinds
  /** With every option spelled out and no secrets. Null if there are problems. */
  descriptors: StageDescriptor[] | null
}
