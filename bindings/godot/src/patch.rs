//! One compiled file, shared by its streams and their playbacks, and kept up with its saves.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::{Duration, Instant, SystemTime};

use godot::classes::{AudioServer, Os, ProjectSettings};
use godot::prelude::*;
use patchcue::Report;
use patchcue::graph::Plan;

use crate::{controls, files, lock};

/// Files are polled, as Godot polls its own: a watcher's thread could outlive this library.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

static OPEN: Mutex<BTreeMap<String, Weak<Patch>>> = Mutex::new(BTreeMap::new());

/// An exported game has no files that anyone saves.
static IS_WATCHING: LazyLock<bool> = LazyLock::new(|| Os::singleton().has_feature("editor"));

pub struct Patch {
    path: String,
    plan: Mutex<Arc<Plan>>,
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
        let plan = Arc::new(files::compile(path, mix_rate())?);
        let patch = Self::find(path).unwrap_or_else(|| {
            let (sources, streams) = Default::default();
            Arc::new(Self { path: path.to_owned(), plan: plan.clone().into(), sources, streams })
        });
        lock(&OPEN).insert(path.to_owned(), Arc::downgrade(&patch));
        patch.adopt(plan);
        Ok(patch)
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn plan(&self) -> Arc<Plan> {
        lock(&self.plan).clone()
    }

    /// Its plan for the present mix rate, which can change with the output device.
    pub fn plan_to_play(&self) -> Result<Arc<Plan>, Report> {
        if self.plan().rate() != mix_rate() {
            *lock(&self.plan) = Arc::new(files::compile(&self.path, mix_rate())?);
        }
        Ok(self.plan())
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

    fn adopt(&self, plan: Arc<Plan>) {
        if *IS_WATCHING {
            *lock(&self.sources) = files::named_by(&plan, &self.path).map(Source::new).collect();
        }
        *lock(&self.plan) = plan;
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

fn mix_rate() -> u32 {
    AudioServer::singleton().get_mix_rate() as u32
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

/// A file's time and size, or nothing while it is missing.
type Stamp = Option<(SystemTime, u64)>;

struct Source {
    /// The system's path, since Godot gives times only to the second.
    path: PathBuf,
    compiled: Stamp,
    seen: Stamp,
}

impl Source {
    fn new(path: String) -> Self {
        let path = PathBuf::from(ProjectSettings::singleton().globalize_path(&path).to_string());
        let stamp = Self::stamp(&path);
        Self { path, compiled: stamp, seen: stamp }
    }

    fn stamp(path: &std::path::Path) -> Stamp {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// Whether it has changed, and then stayed the same between two polls, so that it is whole.
    fn poll(&mut self) -> bool {
        let earlier = std::mem::replace(&mut self.seen, Self::stamp(&self.path));
        let is_saved = self.seen.is_some() && self.seen == earlier && self.seen != self.compiled;
        if is_saved {
            self.compiled = self.seen;
        }
        is_saved
    }
}
