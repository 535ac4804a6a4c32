/** The script of every worker. The core loads only in those that are asked to use it. */
import type { Assets } from '../assets.js'
import { findModelFile } from '../models/store.js'
import { platform } from '../platform/platform.js'
import { once } from '../ports/engine.js'
import { connect } from '../rpc.js'
import { Core } from './core.js'
import type { DownloadMethods, TaskMethods, WorkerMethods } from './protocol.js'

let assets: Assets
const core = once<void, Core>(() => Core.load(assets, parent))

const methods: WorkerMethods = {
  setAssets(given) {
    assets = given
  },
  check: async (stages, columns) => (await core()).call('check', { stages, columns }),
  listPages: async (task, first) => (await core()).listPages(task, first),
  run: async (task) => (await core()).run(task),
  findModelFile: (request, ticket) =>
    findModelFile(request, {
      token: () => parent.token(ticket),
      progress: (loaded, total) => void parent.progress(ticket, loaded, total),
    }),
}

const parent = connect<TaskMethods & DownloadMethods>(platform.parent(), () => methods).remote

// A trap after the core has waited surfaces as this. Node makes it an error; a browser must be told.
globalThis.addEventListener?.('unhandledrejection', (event) => reportError(event.reason))
