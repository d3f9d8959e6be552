declare module '*.wasm' {
  const bytes: Uint8Array;
  export default bytes;
}

// Node has this global, but TypeScript declares it only for browsers.
declare namespace WebAssembly {
  const Module: new (bytes: Uint8Array) => object;
  const Instance: new (module: object) => { exports: unknown };
}
