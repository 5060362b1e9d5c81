//! The operating system services that the editor uses.

pub mod file_dialog;
pub mod file_watcher;
pub mod storage;
pub mod threads;
