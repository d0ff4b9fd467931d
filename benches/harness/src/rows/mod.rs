//! The benchmarks. The first part of a row's name says what `cargo xtask bench` builds for it.

mod generator;

use crate::row::Row;

pub fn all() -> Vec<Row> {
    vec![generator::regenerate(), generator::check(), generator::scale()]
}
