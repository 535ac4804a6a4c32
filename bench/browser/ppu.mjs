/** ppu-paddle-ocr in a worker, as its README advises, on the same weights and runtime as Octavo. */
import { env } from 'onnxruntime-web'
import wasm from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url'
import { PaddleOcrService } from 'ppu-paddle-ocr/web'

// Left to itself, it would fetch this from a CDN.
env.wasm.wasmPaths = { wasm }

const service = new PaddleOcrService({
  model: {
    detection: '/models/PaddlePaddle/PP-OCRv6_tiny_det_onnx/inference.onnx',
    recognition: '/models/PaddlePaddle/PP-OCRv6_tiny_rec_onnx/inference.onnx',
    charactersDictionary: '/work/tiny.txt',
  },
})
const ready = service.initialize()

self.onmessage = async ({ data: file }) => {
  try {
    await ready
    const { text } = await service.recognize(await file.arrayBuffer(), { noCache: true })
    self.postMessage({ text, bboxes: [] })
  } catch (error) {
    self.postMessage({ error: String(error) })
  }
}
