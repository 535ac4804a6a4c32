/** A pipeline for any stage, derived from its spec, so that a new one is tested without being listed. */

const stage = (type, options) => ({ type, options: { keepInputData: true, ...options } })

const image = stage('PdfToImage', { resolution: 150, outputCol: 'Image' })
const document = stage('PdfToDocument', { resolution: 150, outputCol: 'Document' })
const detector = stage('PaddleTextDetector', {
  inputCol: 'Image',
  outputCol: 'DetectorOutput',
  preset: 'v6-tiny',
})

/** For each kind, the column that holds it, and the stages that write that. */
const SOURCES = {
  bytes: ['content'],
  string: ['value'],
  Image: ['Image', image],
  Document: ['Document', document],
  DetectorOutput: ['DetectorOutput', image, detector],
  NerOutput: [
    'NerOutput',
    document,
    stage('Ner', { inputCol: 'Document', outputCol: 'NerOutput', model: 'tiny/tagger' }),
  ],
  PdfDocument: [
    'PdfDocument',
    image,
    stage('SingleImageToPdf', { inputCol: 'Image', outputCol: 'PdfDocument' }),
  ],
}

const pictures = [
  stage('PdfEmbeddedImages', { resolution: 150, outputCol: 'picture' }),
  stage('PaddleTextRecognizer', { inputCol: 'picture', outputCol: 'pictured', preset: 'v6-tiny' }),
]

const yolo = { options: { model: 'tiny/yolo' } }

/** What some stages need beyond that: `options`, stages `before` them, or a `scan` to read. */
const NEEDS = {
  DataToImage: { before: [image], options: { inputCol: 'Image.data' } },
  DbnetOnnxDetector: { options: { model: 'PaddlePaddle/PP-OCRv6_tiny_det_onnx' } },
  FaceDetector: yolo,
  LayoutDetector: { options: { model: 'tiny/layout' } },
  SignatureDetector: yolo,
  YoloDetector: yolo,
  YoloOnnxDetector: yolo,
  YoloOnnxTextDetector: yolo,
  GlinerNer: { options: { model: 'tiny/gliner-span' } },
  Ner: { options: { model: 'tiny/tagger' } },
  NerMerger: { options: { documentCol: 'Document' } },
  TextEmbeddings: { options: { model: 'tiny/tagger' } },
  PiiNer: { options: { model: 'tiny/tagger' } },
  PdfEmbeddedImages: { scan: true },
  PdfMergeImageText: {
    scan: true,
    before: pictures,
    options: { inputCols: ['Document', 'pictured'] },
  },
}

/** The stage under test comes last, and writes `out`. One that asks a server asks `apiBase`. */
export function stageCase(spec, apiBase) {
  const { before = [], options, scan = false } = NEEDS[spec.name] ?? {}
  const sources = spec.inputs.map(({ kinds }) => SOURCES[kinds.find((kind) => kind in SOURCES)])
  const columns = sources.map(([column]) => column)
  const has = (name) => spec.params.some((param) => param.name === name)
  const last = stage(spec.name, {
    ...(has('inputCols') ? { inputCols: columns } : { inputCol: columns[0] }),
    ...(has('preset') && { preset: 'v6-tiny' }),
    ...(has('apiBase') && { apiBase }),
    ...(has('schema') && { schema: { type: 'object' } }),
    outputCol: 'out',
    ...options,
  })
  return { stages: [...new Set(sources.flatMap(([, ...stages]) => stages)), ...before, last], scan }
}
