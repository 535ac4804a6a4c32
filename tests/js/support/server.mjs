import { createReadStream, statSync } from 'node:fs'
import { createServer } from 'node:http'
import { extname, join, normalize } from 'node:path'
import { buffer } from 'node:stream/consumers'

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
}

/** A loopback server that records its `requests`. */
export async function serve(handler) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = await buffer(request)
    const bodyBytes = body.length
    requests.push({ method: request.method, url: request.url, headers: request.headers, bodyBytes })
    response.setHeader('Access-Control-Allow-Origin', '*')
    handler(request, response, body)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}

/** Serves folders, each under its prefix, such as `{'/': site}`. The first that has a file wins. */
export async function serveFolders(folders) {
  const served = new Set()
  const server = await serve((request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost')
    const path = normalize(decodeURIComponent(pathname)).replace(/\/$/, '/index.html')
    for (const [prefix, folder] of Object.entries(folders)) {
      const file = join(folder, path.slice(prefix.length))
      if (!path.startsWith(prefix)) continue
      const stat = statSync(file, { throwIfNoEntry: false })
      if (!stat?.isFile()) continue
      served.add(file)
      const type = TYPES[extname(file)] ?? 'application/octet-stream'
      response.writeHead(200, { 'Content-Type': type, 'Content-Length': stat.size })
      return createReadStream(file).pipe(response)
    }
    response.writeHead(404).end()
  })
  return { ...server, served }
}
