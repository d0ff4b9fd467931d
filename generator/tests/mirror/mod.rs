//! Tests of mirror.
