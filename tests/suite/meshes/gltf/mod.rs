//! The `model` node, on glTF files that the tests generate.

mod builder;
mod features;
mod invalid_files;
mod samples;
