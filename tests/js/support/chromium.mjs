import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

/**
 * A browser context with an empty profile on disk: a private one would keep IndexedDB in memory.
 * The browser is CHROMIUM, or else `chromium` on the PATH.
 */
export async function launchChromium({ args = [], ...options } = {}) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'))
  const profile = mkdtempSync(join(tmpdir(), 'octavo-profile-'))
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: [
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      ...args,
    ],
    ...options,
  })
  process.on('exit', () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }))
  return Object.assign(context, { profile })
}

/** What the processes that run the context's pages and workers hold in memory. */
export function rendererMegabytes({ profile }) {
  let kilobytes = 0
  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8')
      if (!command.includes(profile) || !command.includes('--type=renderer')) continue
      kilobytes += Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/RssAnon:\s*(\d+)/)[1])
    } catch {
      // It has just ended.
    }
  }
  return kilobytes / 1024
}
