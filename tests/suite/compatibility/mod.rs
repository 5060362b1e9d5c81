//! Programs and files that follow the documentation of release 0.1.0 keep working.
//!
//! Every path, field and signature of `effuse` that these tests use is frozen. If one of them stops compiling, fix the
//! library and not the test. For the same reason they reach the library only through the crate root, as a user does.

mod examples;
mod project;
mod prose;
