/** pdf/pdfium.hpp, on @embedpdf/pdfium. The adapter is the core's: this only links the two. */
import type { Assets } from '../assets.js'
import { OctavoError } from '../errors.js'
import { type Factory, type Heap, importScript, instantiate } from './engine.js'

interface Library {
  pdfium: { wasmExports: Record<string, unknown> }
}

export interface Pdfium {
  /** A pointer by which the core can call one of PDFium's C functions. */
  link(name: string): number
  write(to: number, from: number, length: number): void
  read(to: number, from: number, length: number): void
}

export async function loadPdfium(
  assets: Assets,
  core: Heap,
  addFunction: (exported: unknown) => number,
): Promise<Pdfium> {
  const { module: library, heap } = await instantiate(
    importScript<{ init: Factory<Library> }>(assets.pdfium.script).then((it) => it.init),
    assets.pdfium.wasm,
  )
  return {
    link(name) {
      const exported = library.pdfium.wasmExports[name]
      if (!exported) throw new OctavoError(`This build of PDFium lacks ${name}.`)
      return addFunction(exported)
    },
    write: (to, from, length) => copy(heap, to, core, from, length),
    read: (to, from, length) => copy(core, to, heap, from, length),
  }
}

function copy(target: Heap, to: number, source: Heap, from: number, length: number): void {
  target.view({ address: to, length }).set(source.view({ address: from, length }))
}
