//! Tests of render java.
