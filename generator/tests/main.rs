//! The tests of every stage, in one binary so that they link once.

mod cli;
mod fetch;
mod layering;
mod manifest;
mod mirror;
mod parse;
mod properties;
mod render_java;
mod render_java_device_objects;
mod render_java_structs;
mod render_rust;
mod semantics;
mod support;
mod sync;
mod upgrade;
