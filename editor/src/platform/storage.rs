//! The state that persists between runs: the list of recent files, and backups of unsaved changes.
//!
//! The state directory holds `recent.json`, and in `unsaved/` a backup and a lock file for each running editor.
//! I/O errors are ignored throughout, because an unusable state directory must not prevent editing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::SystemTime;

use effuse::fs::write_atomically;
use effuse::graph::FileSystem;
use effuse::{Graph, Origin};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::threads::spawn_thread;

const MAX_RECENT_FILE_COUNT: usize = 8;

/// One editor's access to the state directory.
#[derive(Debug)]
pub struct Storage {
    recent_list_path: PathBuf,
    /// The most recently used first.
    recent_files: Vec<PathBuf>,
    /// The backups of editors that were killed, as found at startup.
    recovery_files: Vec<RecoveryFile>,
    /// The path of this editor's backup.
    backup_path: PathBuf,
    /// `None` only during `drop`.
    backup_thread: Option<BackupThread>,
}

#[derive(Debug)]
struct BackupThread {
    requests: Sender<BackupRequest>,
    handle: JoinHandle<()>,
}

enum BackupRequest {
    Write(Arc<Graph>),
    Remove,
}

/// The JSON format of a backup.
#[derive(Serialize, Deserialize)]
struct Backup {
    /// The path of the graph's own file. Empty for a graph that has never been saved.
    path: PathBuf,
    /// The graph as JSON.
    text: String,
}

/// A backup whose editor is not running.
#[derive(Debug)]
struct RecoveryFile {
    path: PathBuf,
    graph: Graph,
}

impl Storage {
    /// Reads the state in `directory`, which is created if it does not exist.
    pub fn open(directory: &Path) -> Self {
        let recent_list_path = directory.join("recent.json");
        let recent_files = read_json(&recent_list_path).unwrap_or_default();

        let backup_directory = directory.join("unsaved");
        let _ = fs::create_dir_all(&backup_directory);
        let recovery_files = find_recovery_files(&backup_directory);

        let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let backup_path = backup_directory.join(format!("{timestamp}-{}.json", std::process::id()));
        let (requests, receiver) = channel();
        let thread_path = backup_path.clone();
        let handle = spawn_thread("backup", move || serve_backup_requests(&thread_path, &receiver));
        let backup_thread = Some(BackupThread { requests, handle });

        Self { recent_list_path, recent_files, recovery_files, backup_path, backup_thread }
    }

    pub fn get_recent_files(&self) -> &[PathBuf] {
        &self.recent_files
    }

    /// Moves `path` to the front of the recent files, and removes the entries whose files do not exist.
    pub fn add_recent_file(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or(path.to_owned());
        self.recent_files.retain(|existing| *existing != path && existing.is_file());
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MAX_RECENT_FILE_COUNT);
        write_json(&self.recent_list_path, &self.recent_files);
    }

    /// Replaces this editor's backup with `graph`, without waiting for the write.
    pub fn write_backup(&self, graph: Arc<Graph>) {
        self.send_request(BackupRequest::Write(graph));
    }

    /// Removes this editor's backup, without waiting for the removal.
    pub fn remove_backup(&self) {
        self.send_request(BackupRequest::Remove);
    }

    fn send_request(&self, request: BackupRequest) {
        if let Some(thread) = &self.backup_thread {
            let _ = thread.requests.send(request);
        }
    }

    /// Returns the graph in the next recovery file to offer to the user.
    pub fn get_recoverable_graph(&self) -> Option<&Graph> {
        self.recovery_files.last().map(|file| &file.graph)
    }

    /// Makes the next recovery file this editor's backup, and returns its graph.
    ///
    /// The file is renamed, so a copy is on disk at all times. The remaining recovery files are postponed to the next
    /// run, so that they cannot replace the recovered graph.
    pub fn accept_recovery(&mut self) -> Option<Graph> {
        let file = self.recovery_files.pop()?;
        self.recovery_files.clear();
        let _ = fs::rename(file.path, &self.backup_path);
        Some(file.graph)
    }

    /// Deletes the next recovery file.
    pub fn discard_recovery(&mut self) {
        if let Some(file) = self.recovery_files.pop() {
            let _ = fs::remove_file(file.path);
        }
    }

    /// Leaves the next recovery file on disk for the next run.
    pub fn postpone_recovery(&mut self) {
        self.recovery_files.pop();
    }
}

impl Drop for Storage {
    /// Waits until the last request has been carried out.
    fn drop(&mut self) {
        if let Some(thread) = self.backup_thread.take() {
            drop(thread.requests);
            let _ = thread.handle.join();
        }
    }
}

fn serve_backup_requests(backup_path: &Path, requests: &Receiver<BackupRequest>) {
    // The lock tells other editors that this one is running. The system releases it if the process is killed.
    let lock_path = get_lock_path(backup_path);
    let lock_file = File::create(&lock_path);
    if let Ok(file) = &lock_file {
        let _ = file.lock();
    }
    while let Ok(oldest_request) = requests.recv() {
        let newest_request = requests.try_iter().last().unwrap_or(oldest_request);
        match newest_request {
            BackupRequest::Write(graph) => {
                write_json(backup_path, &Backup { path: graph.origin.path.clone(), text: graph.to_json() });
            }
            BackupRequest::Remove => {
                let _ = fs::remove_file(backup_path);
            }
        }
    }
    drop(lock_file);
    let _ = fs::remove_file(lock_path);
}

fn find_recovery_files(backup_directory: &Path) -> Vec<RecoveryFile> {
    let Ok(entries) = fs::read_dir(backup_directory) else { return Vec::new() };
    entries.flatten().filter_map(|entry| read_recovery_file(entry.path())).collect()
}

/// Returns `None` if `path` belongs to a running editor or is not a backup. Removes a stale lock file.
fn read_recovery_file(path: PathBuf) -> Option<RecoveryFile> {
    let lock_path = get_lock_path(&path);
    let is_locked = File::open(&lock_path).is_ok_and(|file| file.try_lock().is_err());
    if is_locked {
        return None;
    }
    let _ = fs::remove_file(lock_path);
    let backup: Backup = read_json(&path)?;
    let graph = Graph::parse_from(&backup.text, Origin::new(backup.path, FileSystem)).ok()?;
    Some(RecoveryFile { path, graph })
}

fn get_lock_path(backup_path: &Path) -> PathBuf {
    backup_path.with_extension("lock")
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    serde_json::from_slice(&bytes).ok()
}

fn write_json(path: &Path, value: &impl Serialize) {
    if let Ok(bytes) = serde_json::to_vec(value) {
        let _ = write_atomically(path, &bytes);
    }
}
