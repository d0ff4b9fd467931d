//! Classes for function pointer types.
