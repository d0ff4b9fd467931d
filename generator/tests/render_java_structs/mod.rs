//! Tests of render java structs.
