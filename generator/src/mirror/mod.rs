//! Rust and Java twins of the structs in a user's CUDA C++ header.
