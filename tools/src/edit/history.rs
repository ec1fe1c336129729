use std::collections::VecDeque;
use std::sync::Arc;

use patchcue_graph::Document;

/// How many nodes all the steps may hold together: thousands of steps for a cue, and about 100 MB
/// for the largest patch.
const MAX_NODES: usize = 200_000;

/// What a [`History`] can hold.
pub trait Undoable: Clone + PartialEq {
    /// About how much memory it takes, counted in nodes.
    fn size(&self) -> usize;
}

impl Undoable for Document {
    fn size(&self) -> usize {
        match self {
            Self::Patch(patch) => patch.nodes.len() + 8,
            Self::Preset(_) => 8,
        }
    }
}

struct UndoStep<T, D> {
    /// The edit that leads from the earlier of two states to the later.
    label: String,
    document: Arc<D>,
    aside: T,
}

/// A document and its earlier states. They are whole copies, so undo cannot miss anything.
///
/// Its aside is state that is undone with it but never saved, such as which layers are muted.
pub struct History<T = (), D = Document> {
    aside: T,
    now: Arc<D>,
    past: VecDeque<UndoStep<T, D>>,
    future: Vec<UndoStep<T, D>>,
    /// Edits with the last step's label still join that step.
    in_gesture: bool,
}

impl History {
    /// A history with nothing to undo.
    pub fn new(document: Arc<Document>) -> Self {
        Self::with_aside(document, ())
    }
}

impl<T: Clone + PartialEq, D: Undoable> History<T, D> {
    /// A history with nothing to undo.
    pub fn with_aside(document: Arc<D>, aside: T) -> Self {
        Self { now: document, aside, past: VecDeque::new(), future: Vec::new(), in_gesture: false }
    }

    /// The aside as it stands.
    pub fn aside(&self) -> &T {
        &self.aside
    }

    /// As [`Self::record`], for the aside.
    pub fn record_aside(&mut self, label: &str, aside: T) {
        if aside != self.aside {
            self.begin_step(label);
            self.aside = aside;
        }
    }

    /// The document as it stands.
    pub fn now(&self) -> &Arc<D> {
        &self.now
    }

    /// Makes `document` the present one. Until [`Self::end_gesture`], edits with one label are one step.
    pub fn record(&mut self, label: &str, document: D) {
        if document != *self.now {
            self.begin_step(label);
        }
        // Equal documents can differ in their order, as after a reload.
        self.now = Arc::new(document);
    }

    fn begin_step(&mut self, label: &str) {
        if !(self.in_gesture && self.undo_label() == Some(label)) {
            let step =
                UndoStep { label: label.into(), document: self.now.clone(), aside: self.aside.clone() };
            self.past.push_back(step);
        }
        self.in_gesture = true;
        self.future.clear();
        let size = |state: &UndoStep<T, D>| state.document.size();
        let mut total: usize = self.past.iter().map(size).sum();
        while let Some(oldest) = self.past.pop_front_if(|_| total > MAX_NODES) {
            total -= size(&oldest);
        }
    }

    /// Makes the next edit a step of its own.
    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    /// Goes back a step, if there is one.
    pub fn undo(&mut self) {
        if let Some(state) = self.past.pop_back() {
            let undone = self.go_to(state);
            self.future.push(undone);
        }
    }

    /// Goes forward a step, if one was undone.
    pub fn redo(&mut self) {
        if let Some(state) = self.future.pop() {
            let redone = self.go_to(state);
            self.past.push_back(redone);
        }
    }

    fn go_to(&mut self, state: UndoStep<T, D>) -> UndoStep<T, D> {
        self.end_gesture();
        UndoStep {
            document: std::mem::replace(&mut self.now, state.document),
            aside: std::mem::replace(&mut self.aside, state.aside),
            label: state.label,
        }
    }

    /// How many steps can be undone.
    pub fn depth(&self) -> usize {
        self.past.len()
    }

    /// The label of the step that would be undone.
    pub fn undo_label(&self) -> Option<&str> {
        self.past.back().map(|state| &*state.label)
    }

    /// The label of the step that would be redone.
    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|state| &*state.label)
    }

    /// Changes every state alike, as when the file moves and its relative paths with it.
    pub fn rewrite(&mut self, change: impl Fn(&mut D)) {
        let states = self.past.iter_mut().chain(&mut self.future).map(|state| &mut state.document);
        for document in states.chain([&mut self.now]) {
            change(Arc::make_mut(document));
        }
    }
}
