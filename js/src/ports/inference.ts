/** ports/inference.hpp, on onnxruntime-web. */
import type * as Ort from 'onnxruntime-web'
import type { Assets, EngineAssets } from '../assets.js'
import type { ExecutionProvider } from '../config.js'
import { OctavoError } from '../errors.js'
import { platform } from '../platform/platform.js'
import { importScript, once } from './engine.js'

/** `element` is ONNX's number for the type. */
export interface Tensor<Bytes = Uint8Array> {
  name: string
  element: number
  shape: readonly number[]
  bytes: Bytes
}

export interface Network {
  inputs: { name: string; shape: number[] }[]
  run(inputs: Tensor[]): Promise<Tensor[]>
  release(): void
}

const FLOAT32 = 1
const ELEMENTS = [
  { element: FLOAT32, type: 'float32', array: Float32Array },
  { element: 2, type: 'uint8', array: Uint8Array },
  { element: 3, type: 'int8', array: Int8Array },
  { element: 6, type: 'int32', array: Int32Array },
  { element: 7, type: 'int64', array: BigInt64Array },
  { element: 9, type: 'bool', array: Uint8Array },
  { element: 10, type: 'float16', array: Uint16Array },
] as const

/** Runs on both devices before one is chosen. The first, which compiles shaders, is not timed. */
const TRIAL_RUNS = 4
/** Relative to the output's largest value. Sums taken in another order differ by far less. */
const TOLERANCE = 1e-3

async function start({ script, wasm }: EngineAssets): Promise<typeof Ort> {
  const [ort, binary] = await Promise.all([importScript<typeof Ort>(script), platform.read(wasm)])
  ort.env.wasm.wasmBinary = binary
  ort.env.wasm.numThreads = 1
  ort.env.logLevel = 'error'
  return ort
}

const RUNTIMES = {
  wasm: once((assets: Assets) => start(assets.onnxCpu)),
  webgpu: once((assets: Assets) => start(assets.onnxGpu)),
}

async function open(
  assets: Assets,
  provider: ExecutionProvider,
  graph: Uint8Array,
  weights: Tensor[],
): Promise<Network> {
  const ort = await RUNTIMES[provider](assets)
  const session = await ort.InferenceSession.create(graph, {
    executionProviders: [provider],
    externalData: weights.map(({ name, bytes }) => ({ path: name, data: bytes })),
    logSeverityLevel: 3,
  })

  function toOrt({ element, shape, bytes }: Tensor): Ort.Tensor {
    const { type, array } = ELEMENTS.find((it) => it.element === element) ?? ELEMENTS[0]
    const length = bytes.length / array.BYTES_PER_ELEMENT
    const values = new array(bytes.buffer as ArrayBuffer, bytes.byteOffset, length)
    return new ort.Tensor(type, values, shape)
  }
  function fromOrt(name: string, { type, dims, data }: Ort.Tensor): Tensor {
    const element = ELEMENTS.find((it) => it.type === type)?.element
    if (element === undefined || Array.isArray(data)) {
      throw new OctavoError(`The model's output "${name}" has the unsupported type ${type}.`)
    }
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    return { name, element, shape: dims, bytes }
  }

  return {
    inputs: session.inputMetadata.map((input) => ({
      name: input.name,
      shape: input.isTensor
        ? input.shape.map((size) => (typeof size === 'number' ? size : -1))
        : [],
    })),
    async run(inputs) {
      const outputs = await session.run(
        Object.fromEntries(inputs.map((it) => [it.name, toOrt(it)])),
      )
      return session.outputNames.map((name) => fromOrt(name, outputs[name] as Ort.Tensor))
    },
    release: () => void session.release(),
  }
}

function agree(expected: Tensor, actual: Tensor | undefined): boolean {
  if (actual?.bytes.length !== expected.bytes.length) return false
  if (expected.element !== FLOAT32) return expected.bytes.every((it, i) => it === actual.bytes[i])
  const floats = ({ bytes }: Tensor): Float32Array =>
    new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4)
  const [wanted, found] = [floats(expected), floats(actual)]
  const limit = TOLERANCE * wanted.reduce((most, it) => Math.max(most, Math.abs(it)), 1)
  return wanted.every((it, i) => Math.abs(it - (found[i] as number)) <= limit)
}

/**
 * Answers from the CPU, and tries the GPU beside it on the first real inputs. The GPU takes over
 * only if it was faster and never disagreed, and hands back if it ever fails.
 */
export function withTrial(cpu: Network, gpu: Network): Network {
  let chosen: Network | undefined
  let runs = 0
  let gainMs = 0
  const keepCpu = (): void => {
    chosen = cpu
    gpu.release()
  }
  return {
    inputs: cpu.inputs,
    async run(inputs) {
      if (chosen === cpu) return cpu.run(inputs)
      const start = performance.now()
      const actual = await gpu.run(inputs).catch(() => undefined)
      if (actual && chosen === gpu) return actual
      const between = performance.now()
      const expected = await cpu.run(inputs)
      if (runs++ > 0) gainMs += performance.now() - between - (between - start)
      if (!actual || !expected.every((output, i) => agree(output, actual[i]))) keepCpu()
      else if (runs === TRIAL_RUNS && gainMs <= 0) keepCpu()
      else if (runs === TRIAL_RUNS) chosen = gpu
      return expected
    },
    release() {
      if (chosen !== cpu) gpu.release()
      cpu.release()
    },
  }
}

/** A GPU that is emulated in software is slower than WebAssembly. */
async function hasRealGpu(): Promise<boolean> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter()
  return adapter != null && !adapter.info?.isFallbackAdapter
}

export async function loadNetwork(
  assets: Assets,
  providers: readonly ExecutionProvider[],
  graph: Uint8Array,
  weights: Tensor[],
): Promise<Network> {
  if (!providers.includes('wasm')) return open(assets, 'webgpu', graph, weights)
  const cpu = await open(assets, 'wasm', graph, weights)
  if (!providers.includes('webgpu') || !(await hasRealGpu())) return cpu
  const gpu = await open(assets, 'webgpu', graph, weights).catch(() => undefined)
  return gpu ? withTrial(cpu, gpu) : cpu
}
