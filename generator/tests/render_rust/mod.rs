//! Tests of render rust.
