/** Each contender reads a list of files with a worker a core, and gives a Document for each. */

const workers = navigator.hardwareConcurrency

/** Deals the files out to readers as they come free. */
async function shared(files, startReader) {
  const documents = []
  let next = 0
  const work = async () => {
    const read = await startReader()
    for (let i = next++; i < files.length; i = next++) documents[i] = await read(files[i])
  }
  await Promise.all(Array.from({ length: Math.min(workers, files.length) }, work))
  return documents
}

async function octavo(files, stagesOf) {
  const library = await import('octavo')
  library.configure({ modelHost: '/models', numThreads: workers })
  const pipeline = library.pipelineFromDescriptors(stagesOf(library))
  const rows = await pipeline.transform(files, { images: 'none' })
  const failure = rows.map(library.failureOf).find(Boolean)
  if (failure) throw new Error(failure)
  return rows.map((row) => row.text)
}

window.contenders = {
  'octavo, the built-in ocr': (files) => octavo(files, (library) => library.BUILT_IN_PIPELINES.ocr),

  'octavo, PP-OCRv6 tiny': (files) =>
    octavo(files, () => [
      { type: 'DataToImage' },
      { type: 'PaddleTextRecognizer', options: { preset: 'v6-tiny', scoreThreshold: 0 } },
    ]),

  'ppu-paddle-ocr, PP-OCRv6 tiny': (files) =>
    shared(files, () => {
      const worker = new Worker(new URL('./ppu.mjs', import.meta.url), { type: 'module' })
      return (file) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) =>
            data.error ? reject(new Error(data.error)) : resolve(data)
          worker.postMessage(file)
        })
    }),

  'octavo, Tesseract': (files) =>
    octavo(files, () => [
      { type: 'DataToImage' },
      // As tesseract.js does, take the page for one block, and drop no word.
      { type: 'TesseractOcr', options: { psm: 6, scoreThreshold: 0 } },
    ]),

  'tesseract.js': (files) =>
    shared(files, async () => {
      const { createWorker } = await import('tesseract.js')
      // Left to itself, it would fetch these from a CDN.
      const worker = await createWorker('eng', 1, {
        workerPath: '/peers/tesseract.js/dist/worker.min.js',
        corePath: '/peers/tesseract.js-core',
        langPath: '/tessdata',
      })
      return async (file) => ({ text: (await worker.recognize(file)).data.text, bboxes: [] })
    }),
}
