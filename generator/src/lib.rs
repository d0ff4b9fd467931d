//! Generates Rust, Java and JNI bindings from NVIDIA's CUDA headers.

pub mod cli;
pub mod embedded;
pub mod error;
pub mod fetch;
pub mod manifest;
pub mod mirror;
pub mod model;
pub mod parse;
pub mod render;
pub mod semantics;
pub mod symbols;
pub mod sync;
