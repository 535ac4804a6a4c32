/**
 * node drive.mjs SITE WORK CONTENDER FILE...
 *
 * Runs one contender in a new Chromium profile. Prints a row a file, and then the time
 * spent in the page and the files that it downloaded.
 */
import { join } from 'node:path'
import { launchChromium } from '../../tests/js/support/chromium.mjs'
import { MODELS, ROOT } from '../../tests/js/support/files.mjs'
import { serveFolders } from '../../tests/js/support/server.mjs'

const [site, work, name, ...paths] = process.argv.slice(2)
const server = await serveFolders({
  '/models/': MODELS,
  '/peers/': join(site, 'node_modules'),
  '/tessdata/': join(ROOT, 'node_modules/@tesseract.js-data/eng/4.0.0_best_int'),
  '/work/': work,
  '/': join(site, 'dist'),
})
const context = await launchChromium({
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
})
try {
  const page = await context.newPage()
  await page.goto(server.url)
  await page.setInputFiles('input', paths)
  const { documents, seconds } = await page.evaluate(async (name) => {
    const start = performance.now()
    const documents = await window.contenders[name]([...document.querySelector('input').files])
    return { documents, seconds: (performance.now() - start) / 1000 }
  }, name)
  for (const [i, text] of documents.entries())
    console.log(JSON.stringify({ path: paths[i], page: 0, text }))
  console.log(JSON.stringify({ seconds, files: [...server.served] }))
} finally {
  await context.close()
  server.close()
}
