//! One compiled file, shared by its streams and their playbacks, and kept up with its saves.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::{Duration, Instant};

use godot::classes::Os;
use godot::prelude::*;
use patchcue::Report;
use patchcue::graph::{PickHistory, Plan};

use crate::files::{self, Loaded, mix_rate};
use crate::saves::Source;
use crate::{controls, lock};

/// Files are polled, as Godot polls its own: a watcher's thread could outlive this library.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

static OPEN: Mutex<BTreeMap<String, Weak<Patch>>> = Mutex::new(BTreeMap::new());

/// An exported game has no files that anyone saves.
static IS_WATCHING: LazyLock<bool> = LazyLock::new(|| Os::singleton().has_feature("editor"));

pub struct Patch {
    path: String,
    loaded: Mutex<Loaded>,
    picks: Arc<PickHistory>,
    sources: Mutex<Vec<Source>>,
    streams: Mutex<Vec<InstanceId>>,
}

impl Patch {
    /// The patch at `path`, compiled only if nothing has it open.
    pub fn open(path: &str) -> Result<Arc<Self>, Report> {
        Self::find(path).map_or_else(|| Self::load(path), Ok)
    }

    /// Compiles the file. What already plays it crosses over.
    pub fn load(path: &str) -> Result<Arc<Self>, Report> {
        let loaded = files::load(path)?;
        let patch = Self::find(path).unwrap_or_else(|| {
            Arc::new(Self {
                path: path.to_owned(),
                loaded: loaded.clone().into(),
                picks: Arc::default(),
                sources: Mutex::default(),
                streams: Mutex::default(),
            })
        });
        lock(&OPEN).insert(path.to_owned(), Arc::downgrade(&patch));
        patch.adopt(loaded);
        Ok(patch)
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn plan(&self) -> Arc<Plan> {
        lock(&self.loaded).plan.clone()
    }

    /// Its plan for the present mix rate, which can change with the output device.
    pub fn plan_to_play(&self) -> Arc<Plan> {
        if self.plan().rate() != mix_rate() {
            match files::load(&self.path) {
                Ok(loaded) => *lock(&self.loaded) = loaded,
                // The last good sound goes on, at a speed that makes up for its rate.
                Err(report) => godot_error!("{report}"),
            }
        }
        self.plan()
    }

    /// What all its plays share, so that none repeats the pick of the one before.
    pub fn picks(&self) -> Arc<PickHistory> {
        self.picks.clone()
    }

    /// The paths of the files that it was made from.
    pub fn files(&self) -> Vec<String> {
        lock(&self.loaded).files.clone()
    }

    /// Has `stream` told of each reload.
    pub fn add_stream(&self, stream: InstanceId) {
        let mut streams = lock(&self.streams);
        streams.retain(|known| *known != stream && known.lookup_validity());
        streams.push(stream);
    }

    fn find(path: &str) -> Option<Arc<Self>> {
        lock(&OPEN).get(path)?.upgrade()
    }

    fn adopt(&self, loaded: Loaded) {
        if *IS_WATCHING {
            *lock(&self.sources) = loaded.files.iter().map(|file| Source::new(file)).collect();
        }
        *lock(&self.loaded) = loaded;
        controls::cross_over(self);
        let streams = lock(&self.streams).clone();
        for mut stream in streams.into_iter().filter_map(|id| Gd::<Object>::try_from_instance_id(id).ok()) {
            // Deferred, since this may be a loader's thread and nodes are listening.
            for signal in ["parameter_list_changed", "changed"] {
                stream.call_deferred("emit_signal", vslice![signal]);
            }
        }
    }
}

/// Loads again each patch with a file that has been saved. A broken one keeps its last good sound.
pub fn reload_saved() {
    static LAST_POLL: LazyLock<Mutex<Instant>> = LazyLock::new(|| Instant::now().into());
    if !*IS_WATCHING || lock(&LAST_POLL).elapsed() < POLL_INTERVAL {
        return;
    }
    *lock(&LAST_POLL) = Instant::now();
    let open: Vec<_> = lock(&OPEN).values().filter_map(Weak::upgrade).collect();
    for patch in open {
        let saves: usize = lock(&patch.sources).iter_mut().map(|source| usize::from(source.poll())).sum();
        if saves > 0
            && let Err(report) = Patch::load(&patch.path)
        {
            godot_error!("{report}");
        }
    }
}
