/** The pipelines to start from. */
import { BUILT_IN_PIPELINES, getStageSpec, type StageDescriptor } from 'octavo'

export interface Preset {
  /** What `preset=` in a link names. */
  id: string
  name: string
  stages: StageDescriptor[]
}

const stage = (type: string, options: Record<string, unknown> = {}): StageDescriptor => ({
  type,
  options,
})

const resolution = 200
const pages = stage('PdfToImage', { resolution })
const drawn = (column: string): StageDescriptor =>
  stage('ImageDrawBoxes', { inputCols: ['image', column], lineWidth: 2 })

const detected = (recognizer: string): StageDescriptor[] => [
  pages,
  stage('DbnetOnnxDetector'),
  stage(recognizer, { detectLineOrientation: true }),
]
const autoScript = [
  pages,
  stage('TesseractScriptDetector'),
  stage('PaddleTextRecognizer', { presetCol: 'script' }),
]
const personalData = [stage('GlinerNer'), stage('NerConsistency'), drawn('ner')]

/** The text layer, joined with what `readPictures` finds in the column `picture`. */
const hybrid = (...readPictures: StageDescriptor[]): StageDescriptor[] => [
  stage('PdfToDocument', { resolution }),
  stage('PdfToImage', { resolution, keepInputData: true }),
  stage('PdfEmbeddedImages', { resolution, outputCol: 'picture' }),
  ...readPictures,
  stage('PdfMergeImageText'),
  stage('FitBoxesToInk', { inputCols: ['image', 'document'], outputCol: 'document' }),
]
const hybridDetect = hybrid(
  stage('DbnetOnnxDetector', { inputCol: 'picture' }),
  stage('FitBoxesToInk', { inputCols: ['picture', 'boxes'] }),
  stage('PaddleRecognizer', { inputCols: ['picture', 'boxes'], outputCol: 'image_text' }),
)

const SCALEDP_TS: [id: string, name: string, stages: StageDescriptor[]][] = [
  ['tesseract', 'Tesseract', [pages, stage('TesseractOcr'), drawn('text')]],
  ['paddle', 'PP-OCR', [pages, stage('PaddleTextRecognizer'), drawn('text')]],
  ['paddle-auto-script', 'PP-OCR, in the script of each page', [...autoScript, drawn('text')]],
  [
    'tesseract-detect',
    'DBNet, then Tesseract',
    [...detected('TesseractRecognizer'), drawn('text')],
  ],
  ['paddle-detect', 'DBNet, then PP-OCR', [...detected('PaddleRecognizer'), drawn('text')]],
  [
    'pii-tesseract',
    'Personal data, with Tesseract',
    [...detected('TesseractRecognizer'), ...personalData],
  ],
  ['pii-paddle', 'Personal data, with PP-OCR', [...detected('PaddleRecognizer'), ...personalData]],
  ['pii-paddle-auto-script', 'Personal data, in any script', [...autoScript, ...personalData]],
  [
    'pdf-hybrid',
    'Text layer and pictures',
    [
      ...hybrid(stage('PaddleTextRecognizer', { inputCol: 'picture', outputCol: 'image_text' })),
      drawn('document'),
    ],
  ],
  [
    'pdf-hybrid-detect',
    'Text layer and pictures, with DBNet',
    [...hybridDetect, drawn('document')],
  ],
  [
    'pii-patterns-pdf-hybrid',
    'Personal data by pattern, in text and pictures',
    [...hybridDetect, stage('RegexNer', { inputCol: 'document' }), drawn('ner')],
  ],
]

/** Those that the command line runs by name. */
export const OWN_PRESETS: Preset[] = Object.entries(BUILT_IN_PIPELINES).map(([id, stages]) => ({
  id,
  name: id,
  stages,
}))

/** Each is offered once the registry has all its stages. */
export const SCALEDP_PRESETS: Preset[] = SCALEDP_TS.filter(([, , stages]) =>
  stages.every(({ type }) => getStageSpec(type)),
).map(([id, name, stages]) => ({ id: `builtin:${id}`, name, stages }))

export function findPreset(id: string): Preset | undefined {
  return [...OWN_PRESETS, ...SCALEDP_PRESETS].find((it) => [id, `builtin:${id}`].includes(it.id))
}
