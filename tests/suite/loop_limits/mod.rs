//! A user's loop that exceeds its iteration limit is an error wherever it runs, and no library loop can exceed it.

mod library;
mod node_files;
