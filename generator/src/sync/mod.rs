//! Writes the rendered files, or compares them with what is there.
