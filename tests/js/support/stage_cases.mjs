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
    stage('Ner', { inputCol: 'Document', outputCol: 'NerOutput' }),
  ],
  PdfDocument: [
    'PdfDocument',
    image,
    stage('SingleImageToPdf', { inputCol: 'Image', outputCol: 'PdfDocument' }),
  ],
}

/** Options that a stage needs here. */
const OPTIONS = {}

/** Stages whose weights tests do not have. They must get as far as asking for them. */
const MISSING_MODELS = new Set([])

/** The stage under test comes last, and writes `out`. */
export function stageCase(spec) {
  const sources = spec.inputs.map(({ kinds }) => SOURCES[kinds.find((kind) => kind in SOURCES)])
  const columns = sources.map(([column]) => column)
  const has = (name) => spec.params.some((param) => param.name === name)
  const options = {
    ...(has('inputCols') ? { inputCols: columns } : { inputCol: columns[0] }),
    ...(has('preset') && { preset: 'v6-tiny' }),
    outputCol: 'out',
    ...OPTIONS[spec.name],
  }
  return {
    stages: [...new Set(sources.flatMap(([, ...stages]) => stages)), stage(spec.name, options)],
    missingModel: MISSING_MODELS.has(spec.name),
  }
}
