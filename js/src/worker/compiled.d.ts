/** What Emscripten writes, in build-wasm/js/core.mjs. */
declare module '#core' {
  const create: import('../ports/engine.js').Factory<import('./core.js').Module>
  export default create
}
