//! Every integration test of the workspace, in one binary, so that they are linked once and share one device.

mod api;
mod catalog;
mod commands;
mod compatibility;
mod differential;
mod docs;
mod editor;
mod errors;
mod exports;
mod files;
mod images;
mod loop_limits;
mod meshes;
mod module_cycles;
mod nodes;
mod opengl;
mod operations;
mod plans;
mod references;
mod regressions;
mod sampling;
mod snapshots;
mod support;
mod transforms;
mod video;
