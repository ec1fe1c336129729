//! Patchcue's benchmarks.
