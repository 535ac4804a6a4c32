import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after } from 'node:test'
import { ROOT } from '../js/support/files.mjs'

export const OCTAVO = join(ROOT, 'build/bin/octavo')

/** A folder that goes when the file's tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'octavo-builder-'))
  after(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Runs `octavo builder`, which may use only the models that are on this machine. */
export async function startBuilder({ args = ['--port', '0', '--no-open'], env = {} } = {}) {
  const child = spawn(OCTAVO, ['builder', ...args], {
    env: { ...process.env, HF_HUB_OFFLINE: '1', ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')])
  const [url] = String(line).match(/http\S+/) ?? []
  if (!url) throw new Error(`octavo builder ended with status ${line}.`)
  return { url, close: () => child.kill() }
}

export const linkTo = (stages) => `#p=${Buffer.from(JSON.stringify(stages)).toString('base64url')}`

/** What a user does on the builder's page. */
export class User {
  constructor(page) {
    this.page = page
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: typeof name === 'string' })
  }

  card(type) {
    return this.page.getByRole('listitem', { name: type, exact: true })
  }

  stageTypes() {
    return this.page.locator('.card-head strong').allTextContents()
  }

  async choose(name, bytes, opener = 'Choose a file') {
    const chooser = this.page.waitForEvent('filechooser')
    await this.button(opener).click()
    await (await chooser).setFiles({
      name,
      mimeType: 'application/pdf',
      buffer: Buffer.from(bytes),
    })
  }

  /** Waits for the run to end in this way. */
  async status(text) {
    const status = this.page.locator('.status')
    await status
      .filter({ hasText: text })
      .or(status.filter({ hasText: 'Broke off' }))
      .waitFor()
    assert.match(
      await status.textContent(),
      text,
      `${await this.page.getByRole('alert').allTextContents()}`,
    )
  }

  async download(name) {
    const download = this.page.waitForEvent('download')
    await this.button(name).click()
    return readFileSync(await (await download).path())
  }

  async code(language) {
    await this.page.getByRole('tab', { name: language }).click()
    return this.page.getByRole('region', { name: "The pipeline's code" }).textContent()
  }
}

/** The rows of JSON Lines, without what differs from run to run. */
export function rowsOf(lines) {
  return String(lines)
    .trim()
    .split('\n')
    .map((line) => {
      const { row_time: _row, execution_time: _run, ...row } = JSON.parse(line)
      return row
    })
}
