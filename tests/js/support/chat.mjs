import { serve } from './server.mjs'

/**
 * A stand-in for a server of OpenAI's chat API, which any site may call. `answer` takes the request
 * and the response, and gives a value for the model to write, or nothing if it has dealt with both.
 */
export async function serveChat(answer = () => ({ entities: [] })) {
  const asked = []
  const server = await serve(async (request, response, body) => {
    response.setHeader('Access-Control-Allow-Headers', 'authorization, content-type')
    if (request.method === 'OPTIONS') return response.writeHead(204).end()
    const { content } = JSON.parse(body).messages[1]
    const document = String(content).split('The document:\n')[1]
    asked.push({ key: request.headers.authorization, content, document })
    const value = await answer(asked.at(-1), response)
    if (value === undefined) return
    const message = { content: JSON.stringify(value) }
    response.end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] }))
  })
  return { ...server, asked }
}
