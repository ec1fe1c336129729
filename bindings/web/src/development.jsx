// The entry for a development server. It is the same package, in the form in which Vite can serve its files.
//
// Vite moves a dependency's scripts to a cache, away from the wasm and the worklet, but leaves one whose
// entry ends in `.jsx` where it is.

export * from "./index.js";

// From a linked package Vite serves only what is imported. It turns this into an import; others never call it.
void (() => import.meta.glob("./*.wasm", { query: "?url", eager: true }));
