//! Invalid input gets a message with its location and help, and never a panic or invalid WGSL.

mod diagnostics;
mod limits;
mod unusual_input;
