/**
 * Where the package's files are. Each is spelled out in the one form that bundlers follow, so they
 * are copied to a site without help. None is fetched until a stage needs it.
 */
export function assetUrls() {
  return {
    core: new URL('./assets/core.wasm', import.meta.url).href,
    onnxCpu: {
      script: new URL('./assets/onnx-cpu.js', import.meta.url).href,
      wasm: new URL('./assets/onnx-cpu.wasm', import.meta.url).href,
    },
    onnxGpu: {
      script: new URL('./assets/onnx-gpu.js', import.meta.url).href,
      wasm: new URL('./assets/onnx-gpu.wasm', import.meta.url).href,
    },
    pdfium: {
      script: new URL('./assets/pdfium.js', import.meta.url).href,
      wasm: new URL('./assets/pdfium.wasm', import.meta.url).href,
    },
    tesseract: {
      script: new URL('./assets/tesseract.js', import.meta.url).href,
      wasm: new URL('./assets/tesseract.wasm', import.meta.url).href,
    },
    tesseractRelaxed: {
      script: new URL('./assets/tesseract-relaxed.js', import.meta.url).href,
      wasm: new URL('./assets/tesseract-relaxed.wasm', import.meta.url).href,
    },
    fonts: {
      han: new URL('./assets/han.otf', import.meta.url).href,
      hangul: new URL('./assets/hangul.otf', import.meta.url).href,
    },
    tessdata: {
      eng: new URL('./assets/eng.traineddata.gz', import.meta.url).href,
      osd: new URL('./assets/osd.traineddata.gz', import.meta.url).href,
    },
  }
}

export type Assets = ReturnType<typeof assetUrls>
export type EngineAssets = Assets['pdfium']
