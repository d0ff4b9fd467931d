//! Reads the structs of a user's CUDA C++ header.
