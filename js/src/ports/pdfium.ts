/** pdf/pdfium.hpp, on @embedpdf/pdfium. The adapter is the core's: this only links the two. */
import type { Assets } from '../assets.js'
import { OctavoError } from '../errors.js'
import { platform } from '../platform/platform.js'
import { type Factory, type Heap, importScript, instantiate } from './engine.js'

type CFunction = (...args: number[]) => number

export type AddFunction = (callback: (...args: number[]) => unknown, signature?: string) => number

interface Library {
  wasmExports: Record<string, CFunction | undefined>
  addFunction: AddFunction
}

/** The fonts that stand in for those that a PDF does not embed, by Windows character set. */
const FONTS: Record<number, keyof Assets['fonts']> = {
  128: 'han',
  129: 'hangul',
  134: 'han',
  136: 'han',
}

/** Most copies are the few numbers of one glyph, for which making a view costs more than a loop. */
function copier(target: Heap, source: Heap): (to: number, from: number, length: number) => void {
  return (to, from, length) => {
    if (length > 64)
      return target.view({ address: to, length }).set(source.view({ address: from, length }))
    const [into, outOf] = [target.bytes, source.bytes]
    for (let i = 0; i < length; i++) into[(to >>> 0) + i] = outOf[(from >>> 0) + i] as number
  }
}

export class Pdfium {
  readonly #library: Library
  readonly #heap: Heap
  readonly #core: Heap
  readonly #addToCore: AddFunction

  static async load(assets: Assets, core: Heap, addToCore: AddFunction): Promise<Pdfium> {
    const script = importScript<{ init: Factory<{ pdfium: Library }> }>(assets.pdfium.script)
    const { module, heap } = await instantiate(
      script.then((it) => it.init),
      assets.pdfium.wasm,
    )
    const pdfium = new Pdfium(module.pdfium, heap, core, addToCore)
    pdfium.#c('FPDF_InitLibrary')()
    pdfium.#offerFonts(assets.fonts)
    return pdfium
  }

  constructor(library: Library, heap: Heap, core: Heap, addToCore: AddFunction) {
    this.#library = library
    this.#heap = heap
    this.#core = core
    this.#addToCore = addToCore
  }

  /** A pointer by which the core can call one of PDFium's functions, or `write` or `read` its memory. */
  link(name: string): number {
    if (name === 'write') return this.#addToCore(copier(this.#heap, this.#core), 'viii')
    if (name === 'read') return this.#addToCore(copier(this.#core, this.#heap), 'viii')
    return this.#addToCore(this.#c(name))
  }

  /**
   * PDFium has Latin fonts of its own, and would leave other text blank. A font is fetched when a
   * page first needs it. Its handle is its character set.
   */
  #offerFonts(urls: Assets['fonts']): void {
    const files: Partial<Record<keyof Assets['fonts'], Uint8Array>> = {}
    const mapFont: CFunction = (_self, _weight, _italic, charset) =>
      charset in FONTS ? charset : 0
    const getFontData: CFunction = (_self, charset, table, address, length) => {
      const name = FONTS[charset]
      if (!name || table !== 0) return 0
      files[name] ??= platform.readNow(urls[name])
      if (length >= files[name].length) this.#heap.view({ address, length }).set(files[name])
      return files[name].length
    }
    const { addFunction } = this.#library
    const nothing = (signature: string): number => addFunction(() => 0, signature)
    // FPDF_SYSFONTINFO.
    const info = {
      version: 1,
      Release: 0,
      EnumFonts: 0,
      MapFont: addFunction(mapFont, 'iiiiiiii'),
      GetFont: nothing('iii'),
      GetFontData: addFunction(getFontData, 'iiiiii'),
      GetFaceName: nothing('iiiii'),
      GetFontCharset: addFunction((_self, charset) => charset, 'iii'),
      DeleteFont: nothing('vii'),
    }
    this.#c('FPDF_SetSystemFontInfo')(this.#integers(Object.values(info)))
  }

  #integers(values: number[]): number {
    const bytes = new Uint8Array(Int32Array.from(values).buffer)
    const address = this.#c('malloc')(bytes.length)
    this.#heap.view({ address, length: bytes.length }).set(bytes)
    return address
  }

  #c(name: string): CFunction {
    const exported = this.#library.wasmExports[name]
    if (!exported) throw new OctavoError(`This build of PDFium lacks ${name}.`)
    return exported
  }
}
