export default {
  logLevel: 'error',
  worker: { format: 'es' },
  // The smallest and fastest of ONNX Runtime's builds, where there is no GPU.
  resolve: { alias: [{ find: /^onnxruntime-web$/, replacement: 'onnxruntime-web/wasm' }] },
}
