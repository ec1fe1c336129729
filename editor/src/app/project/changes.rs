//! Changing the project's files in the background, and making all that is open follow.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::Document;
use patchcue_tools::edit::mixer::MixerDocument;
use patchcue_tools::edit::{History, Outcome, Undoable};
use patchcue_tools::project::{Change, Follower, Index, MIXER_FILE, Operation};

use crate::app::Editor;
use crate::files::{self, paths};
use crate::notice;
use crate::project::{Direction, ProjectStep};
use crate::worker::Worker;

pub struct RunningChange {
    pub label: String,
    /// The step that it takes back.
    undoes: Option<(Direction, ProjectStep)>,
    worker: Worker<Outcome<(Change, Index)>>,
}

impl Editor {
    pub(super) fn change_project(&mut self, operation: Operation) {
        self.start_change(operation.label(), Ok(operation), None);
    }

    /// Undoing and redoing are alike: each takes back the last change of the other sort.
    pub(super) fn take_back(&mut self, direction: Direction) {
        let Some(project) = &mut self.project else { return };
        if let Some(step) = project.steps_mut(direction).pop() {
            self.start_change(step.label.clone(), Err(step.change.clone()), Some((direction, step)));
        }
    }

    /// `what` is an operation, or else a change to take back.
    fn start_change(
        &mut self,
        label: String,
        what: Result<Operation, Arc<Change>>,
        undoes: Option<(Direction, ProjectStep)>,
    ) {
        let Some(project) = &self.project else { return };
        if self.dialogs.project.job.take().is_some() {
            notice::refuse(&self.ctx, "The work on the project has stopped, since its files are changing.");
        }
        let known = project.index.clone();
        let host = self.host.clone();
        let registry = self.registry.clone();
        let mut worker = Worker::new(&self.ctx, &self.host);
        worker.start(move || {
            // What is known may be a moment old.
            let index = known.rescan(&host, &registry)?;
            let change = match what {
                Ok(operation) => Change::plan(&host, &index, &registry, operation),
                Err(done) => done.plan_undo(&host, &index, &registry),
            }?;
            change.carry_out(&host, index.root())?;
            Ok((change, index.rescan(&host, &registry).unwrap_or(index)))
        });
        self.dialogs.project.change = Some(RunningChange { label, undoes, worker });
    }

    /// Takes in the change that is running, once it has ended.
    pub(super) fn finish_change(&mut self) -> Outcome {
        let Some(running) = &mut self.dialogs.project.change else { return Ok(()) };
        let outcome = running.worker.take();
        let ended = self.dialogs.project.change.take_if(|running| !running.worker.is_busy());
        let Some((RunningChange { label, undoes, .. }, outcome)) = ended.zip(outcome) else { return Ok(()) };
        let (change, index) = match outcome {
            Ok(done) => done,
            Err(reason) => {
                self.keep_step(undoes);
                return Err(reason);
            }
        };
        let count = change.rewritten().count();
        let (direction, earlier) = undoes.unzip();
        let step = self.follow_change(label.clone(), Arc::new(change), earlier.as_ref());
        let Some((project, step)) = self.project.as_mut().zip(step) else { return Ok(()) };
        project.index = Arc::new(index);
        match direction {
            Some(Direction::Undo) => project.undone.push(step),
            Some(Direction::Redo) => project.done.push(step),
            None => {
                project.undone.clear();
                project.done.push(step);
            }
        }
        let done = if direction == Some(Direction::Undo) { "undone" } else { "done" };
        let files = match count {
            0 => String::new(),
            1 => ", and one file was rewritten".into(),
            _ => format!(", and {count} files were rewritten"),
        };
        notice::tell(&self.ctx, format!("{label}: {done}{files}."));
        Ok(())
    }

    /// Puts back a step that could not be taken back, to be tried again once the cause is mended. One whose files
    /// are gone is dropped, since it would bar the way to all earlier steps.
    fn keep_step(&mut self, failed: Option<(Direction, ProjectStep)>) {
        let Some((project, (direction, step))) = self.project.as_mut().zip(failed) else { return };
        let mut moves = step.change.operation().moves().iter();
        if moves.all(|moved| self.host.kind(&project.index.locate(&moved.to)).is_some()) {
            project.steps_mut(direction).push(step);
        }
    }

    /// Makes the tabs and the mixer follow a change that the files have had. `earlier` is the step that it takes back.
    pub(super) fn follow_change(
        &mut self,
        label: String,
        change: Arc<Change>,
        earlier: Option<&ProjectStep>,
    ) -> Option<ProjectStep> {
        let project = self.project.as_mut()?;
        let index = project.index.clone();
        let operation = change.operation();
        let follower = Follower::new(&index, operation, &self.registry);
        let rewritten = HashMap::<_, _>::from_iter(change.rewritten());
        let mut depths = HashMap::from([(None, project.mixer.history.depth())]);
        let mut documents = HashMap::new();

        for tab in &mut self.tabs {
            let from = tab.path.clone();
            let follow = |document: &Document| {
                let mut followed = document.clone();
                follower.document(&mut followed, &from).ok().map(|()| followed)
            };
            let exact = earlier.and_then(|earlier| earlier.documents.get(&tab.id));
            let outside = tab.saved.clone();
            documents
                .insert(tab.id, follow_history(&mut tab.history, &mut tab.saved, operation, exact, follow));
            depths.insert(Some(tab.id), tab.history.depth());
            tab.path = follower.place_of(&from);
            match project.path_of(&tab.path) {
                _ if tab.on_disk.is_none() => {}
                // A file elsewhere is not rewritten, so its tab has an edit to save.
                None => tab.saved = outside,
                Some(path) => {
                    let was_known = rewritten
                        .get(&*path)
                        .is_some_and(|[before, _]| tab.on_disk.as_deref() == Some(before));
                    let is_known = |(now, _): &(Document, _)| {
                        was_known || now.to_text(&self.registry) == tab.saved.to_text(&self.registry)
                    };
                    if let Some((_, bytes)) = files::read(&self.host, &tab.path).ok().filter(is_known) {
                        tab.on_disk = Some(bytes);
                        tab.is_only_copy = false;
                    }
                }
            }
            // A tab with edits does not list its presets again.
            for file in &mut tab.presets {
                let mut document = Document::Preset(file.preset.clone());
                if let (Ok(()), Document::Preset(preset)) =
                    (follower.document(&mut document, &file.path), document)
                {
                    file.preset = preset;
                }
                file.path = follower.place_of(&file.path);
                file.name = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            }
            if let Some(over) = &mut tab.play_over {
                over.cue = follower.place_of(&over.cue);
            }
            if from != tab.path {
                self.monitor.forget(&from);
            }
            tab.reread_others();
        }
        self.monitor.scene.follow_all(|file| follower.place_of(file));
        self.sidebar.project.follow(|path| follower.moved(path));

        let mixer = &mut project.mixer;
        if let Operation::RenameSnapshot { old, new } = operation {
            mixer.follow_snapshot(old, new);
        }
        let follow = |document: &MixerDocument| follower.mixer(document, &mixer.path).ok();
        let exact = earlier.map(|earlier| &earlier.mixers);
        if let Operation::RenameBus { old, new } = operation
            && mixer.selected() == old
        {
            mixer.selected.clone_from(new);
        }
        let mixers = follow_history(&mut mixer.history, &mut mixer.saved, operation, exact, follow);
        if let Some([before, after]) = rewritten.get(MIXER_FILE)
            && mixer.on_disk.as_deref() == Some(before)
        {
            mixer.on_disk = Some(after.to_vec());
            let written = MixerDocument::parse(after, &paths::text(&mixer.path));
            mixer.saved = written.map_or(mixer.saved.clone(), Arc::new);
        }
        drop(rewritten);
        Some(ProjectStep { label, change: change.clone(), depths, documents, mixers })
    }
}

/// Makes each state of a document follow. Gives the present one and the saved one, each before and after.
/// `exact` is what this gave for the change that is being taken back.
fn follow_history<T: Clone + PartialEq, D: Undoable>(
    history: &mut History<T, D>,
    saved: &mut Arc<D>,
    operation: &Operation,
    exact: Option<&[[Arc<D>; 2]; 2]>,
    follow: impl Fn(&D) -> Option<D>,
) -> [[Arc<D>; 2]; 2] {
    let followed = |document: &D, which: usize| {
        let known = exact.map(|exact| &exact[which]).filter(|[_, after]| **after == *document);
        known
            .map(|[before, _]| D::clone(before))
            .or_else(|| follow(document))
            .unwrap_or_else(|| document.clone())
    };
    let before = [history.now().clone(), saved.clone()];
    // A name has changed in every state, but a value only from now on.
    let is_value = matches!(operation, Operation::SetBus(_) | Operation::SetLimit(_));
    history.end_gesture();
    history.rewrite(|document| {
        if !is_value || *document == *before[0] {
            *document = followed(document, 0);
        }
    });
    *saved = Arc::new(followed(saved, 1));
    let [now_before, saved_before] = before;
    [[now_before, history.now().clone()], [saved_before, saved.clone()]]
}
