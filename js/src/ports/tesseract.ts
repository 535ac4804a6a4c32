/** ports/tesseract.hpp, on tesseract.js-core. */
import type { Assets } from '../assets.js'
import { OctavoError } from '../errors.js'
import { type Factory, type Heap, importScript, instantiate, once, type Span } from './engine.js'

/** The part of tesseract.js-core that is used. */
interface Library {
  FS: { writeFile(path: string, data: Uint8Array): void }
  _malloc(size: number): number
  _free(address: number): void
  destroy(object: object): void
  OSResults: new () => {
    unicharset: { get_script_from_script_id(id: number): string }
    best_result: Record<'orientation_id' | 'script_id' | 'oconfidence' | 'sconfidence', number>
  }
  TessBaseAPI: new () => {
    Init(folder: string, languages: string, oem: number): number
    SetPageSegMode(psm: number): void
    SetImage(address: number, width: number, height: number, depth: number, stride: number): void
    Recognize(monitor: null): number
    GetTSVText(page: number): string
    DetectOS(results: object): boolean
    Clear(): void
    ClearAdaptiveClassifier(): void
  }
}

interface GreyPicture {
  width: number
  height: number
  stride: number
  bytes: Span
}

export interface Tesseract {
  readTsv(picture: GreyPicture, psm: number): string
  detectScript(picture: GreyPicture): object | null
}

/** A module whose one function uses i8x16.relaxed_swizzle. */
const RELAXED_SIMD_PROBE = Uint8Array.from(
  atob('AGFzbQEAAAABBQFgAAF7AwIBAAoPAQ0AQQH9D0EC/Q/9gAIL'),
  (it) => it.charCodeAt(0),
)

const start = once((assets: Assets) => {
  const relaxed = WebAssembly.validate(RELAXED_SIMD_PROBE)
  const { script, wasm } = relaxed ? assets.tesseractRelaxed : assets.tesseract
  return instantiate(
    importScript<{ default: Factory<Library> }>(script).then((it) => it.default),
    wasm,
  )
})

/** Some servers unpack a .gz file on the way, and others do not. */
async function unpacked(file: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  if (file[0] !== 0x1f || file[1] !== 0x8b) return file
  const stream = new Blob([file]).stream().pipeThrough(new DecompressionStream('gzip'))
  return new Uint8Array(await new Response(stream).arrayBuffer())
}

export async function loadTesseract(
  assets: Assets,
  core: Heap,
  languages: string[],
  oem: number,
  dataOf: (language: string) => Promise<Uint8Array<ArrayBuffer>>,
): Promise<Tesseract> {
  const [{ module: library, heap }, ...files] = await Promise.all([
    start(assets),
    ...languages.map((language) => dataOf(language).then(unpacked)),
  ])
  for (const [i, file] of files.entries())
    library.FS.writeFile(`/${languages[i]}.traineddata`, file)
  const engine = new library.TessBaseAPI()
  // Tesseract is content with any one of its languages, so each of several is tried alone first.
  const attempts = new Set([...languages, languages.join('+')])
  const broken = [...attempts].find((attempt) => engine.Init('/', attempt, oem) !== 0)
  if (broken !== undefined) {
    library.destroy(engine)
    throw new OctavoError(
      `Tesseract cannot load ${broken}.traineddata: it is damaged, or has no model for oem ${oem}.`,
    )
  }

  function on<T>({ width, height, stride, bytes }: GreyPicture, psm: number, read: () => T): T {
    const length = stride * height
    const address = library._malloc(length)
    if (address === 0) throw new OctavoError('Out of memory.')
    heap.view({ address, length }).set(core.view(bytes))
    engine.SetPageSegMode(psm)
    engine.SetImage(address, width, height, 1, stride)
    library._free(address)
    try {
      return read()
    } finally {
      engine.Clear()
      // What it learnt from this picture would make the next result depend on the schedule.
      engine.ClearAdaptiveClassifier()
    }
  }

  return {
    readTsv: (picture, psm) =>
      on(picture, psm, () => {
        if (engine.Recognize(null) === 0) return engine.GetTSVText(0)
        const { width, height } = picture
        throw new OctavoError(`Tesseract could not read an image of ${width} by ${height}.`)
      }),
    detectScript: (picture) =>
      on(picture, 0, () => {
        const results = new library.OSResults()
        try {
          if (!engine.DetectOS(results)) return null
          const best = results.best_result
          return {
            script: results.unicharset.get_script_from_script_id(best.script_id),
            scriptConfidence: best.sconfidence,
            degrees: best.orientation_id * 90,
            degreesConfidence: best.oconfidence,
          }
        } finally {
          library.destroy(results)
        }
      }),
  }
}
