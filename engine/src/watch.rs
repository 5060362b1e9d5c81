//! Reports changes to files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use effuse_compiler::error::{Error, Result};
use effuse_compiler::output::resolve_target;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// Watches files, which need not exist yet, so that a host can [`reload`](crate::gpu::Effect::reload) an effect.
#[derive(Debug)]
pub struct Watcher {
    backend: RecommendedWatcher,
    /// The absolute path of each file, and the caller's name for it.
    files: Vec<(PathBuf, PathBuf)>,
    directories: BTreeSet<PathBuf>,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Default)]
struct State {
    /// For each directory entry on the way to a file, the caller's names for the files that it leads to.
    names: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// For each watched path that is a directory, the caller's names for it.
    directory_names: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    changed: BTreeSet<PathBuf>,
    /// The entries that were created, removed or renamed, whose watches may have gone with them.
    replaced: BTreeSet<PathBuf>,
    last_event_time: Option<Instant>,
}

impl State {
    /// Returns whether `event` concerns a watched file.
    fn record_event(&mut self, event: &Event) -> bool {
        let is_replacement =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut is_relevant = false;
        for path in event.paths.iter().filter(|_| !event.kind.is_access()) {
            if let Some(names) = path.parent().and_then(|parent| self.directory_names.get(parent)) {
                self.changed.extend(names.iter().cloned());
                self.last_event_time = Some(Instant::now());
                is_relevant = true;
            }
            let Some(names) = self.names.get(path) else { continue };
            // A directory is modified by a change to any file in it.
            if is_replacement || !path.is_dir() {
                self.changed.extend(names.iter().cloned());
                if is_replacement {
                    self.replaced.insert(path.clone());
                }
                self.last_event_time = Some(Instant::now());
                is_relevant = true;
            }
        }
        is_relevant
    }
}

impl Watcher {
    /// Saving a file takes several steps, so a change counts only after this long without an event.
    pub const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(60);

    /// Creates a watcher. It calls `wake` on another thread when [`Watcher::changes`] is about to have a result.
    pub fn new(wake: impl Fn() + Send + 'static) -> Result<Self> {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let backend = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| lock_state(&shared).record_event(&event)) {
                wake();
            }
        });
        let backend = backend.map_err(|error| Error::Watch(error.into()))?;
        Ok(Self { backend, files: Vec::new(), directories: BTreeSet::new(), state })
    }

    /// Replaces the set of files that are watched. A directory among `files` changes when one of its entries does.
    pub fn watch(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.files = files.into_iter().filter_map(|name| Some((std::path::absolute(&name).ok()?, name))).collect();
        self.update_watches();
    }

    /// Returns the files that have changed since the last call. It never blocks.
    pub fn changes(&mut self) -> Vec<PathBuf> {
        let mut state = lock_state(&self.state);
        if state.last_event_time.take_if(|time| time.elapsed() >= Self::DEBOUNCE_INTERVAL).is_none() {
            return Vec::new();
        }
        let changed = std::mem::take(&mut state.changed);
        drop(state);
        self.update_watches();
        changed.into_iter().collect()
    }

    /// Watches every directory above each file: programs save by replacing a file, and builds replace directories.
    fn update_watches(&mut self) {
        let mut names = BTreeMap::<PathBuf, BTreeSet<PathBuf>>::new();
        let mut directory_names = BTreeMap::<PathBuf, BTreeSet<PathBuf>>::new();
        for (path, name) in &self.files {
            if path.is_dir()
                && let Ok(directory) = path.canonicalize()
            {
                directory_names.entry(directory).or_default().insert(name.clone());
            }
            for entry in list_entries(path) {
                names.entry(entry).or_default().insert(name.clone());
            }
        }
        let mut directories: BTreeSet<PathBuf> =
            names.keys().filter_map(|entry| entry.parent()).map(Into::into).collect();
        directories.extend(directory_names.keys().cloned());
        let mut state = lock_state(&self.state);
        state.names = names;
        state.directory_names = directory_names;
        let replaced = std::mem::take(&mut state.replaced);
        // The thread that reports events also serves `watch` and `unwatch`, so the lock must not be held for them.
        drop(state);
        self.directories.retain(|directory| {
            let is_kept = directories.contains(directory) && !replaced.iter().any(|path| directory.starts_with(path));
            if !is_kept {
                let _ = self.backend.unwatch(directory);
            }
            is_kept
        });
        for directory in directories {
            // A directory that is missing is added once its parent reports it.
            if !self.directories.contains(&directory)
                && self.backend.watch(&directory, RecursiveMode::NonRecursive).is_ok()
            {
                self.directories.insert(directory);
            }
        }
    }
}

fn lock_state(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the directory entries on which the meaning of `path` depends: symbolic links, their targets and all above them.
fn list_entries(path: &Path) -> Vec<PathBuf> {
    let links = path.ancestors().filter(|ancestor| ancestor.is_symlink());
    let links = links.filter_map(|link| Some(resolve_target(link.parent()?).ok()?.join(link.file_name()?)));
    let mut entries = Vec::new();
    for entry in links.chain(resolve_target(path)) {
        entries.extend(entry.ancestors().map(Path::to_owned));
    }
    entries
}
