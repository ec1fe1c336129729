use std::collections::VecDeque;
use std::sync::Arc;

use patchcue_graph::Document;

/// How many nodes all the steps may hold together: thousands of steps for a cue, and about 100 MB
/// for the largest patch.
const MAX_NODES: usize = 200_000;

struct UndoStep {
    /// The edit that leads from the earlier of two states to the later.
    label: String,
    document: Arc<Document>,
}

/// A document and its earlier states. They are whole copies, so undo cannot miss anything.
pub struct History {
    now: Arc<Document>,
    past: VecDeque<UndoStep>,
    future: Vec<UndoStep>,
    /// Edits with the last step's label still join that step.
    in_gesture: bool,
}

impl History {
    /// A history with nothing to undo.
    pub fn new(document: Arc<Document>) -> Self {
        Self { now: document, past: VecDeque::new(), future: Vec::new(), in_gesture: false }
    }

    /// The document as it stands.
    pub fn now(&self) -> &Arc<Document> {
        &self.now
    }

    /// Makes `document` the present one. Until [`Self::end_gesture`], edits with one label are one step.
    pub fn record(&mut self, label: &str, document: Document) {
        if document == *self.now {
            // Equal documents can differ in their order, as after a reload.
            self.now = Arc::new(document);
            return;
        }
        let before = std::mem::replace(&mut self.now, Arc::new(document));
        if !(self.in_gesture && self.undo_label() == Some(label)) {
            self.past.push_back(UndoStep { label: label.to_owned(), document: before });
        }
        self.in_gesture = true;
        self.future.clear();
        let size = |state: &UndoStep| match &*state.document {
            Document::Patch(patch) => patch.nodes.len() + 8,
            Document::Preset(_) => 8,
        };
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

    fn go_to(&mut self, state: UndoStep) -> UndoStep {
        self.end_gesture();
        UndoStep { document: std::mem::replace(&mut self.now, state.document), ..state }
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
    pub fn rewrite(&mut self, change: impl Fn(&mut Document)) {
        let states = self.past.iter_mut().chain(&mut self.future).map(|state| &mut state.document);
        for document in states.chain([&mut self.now]) {
            change(Arc::make_mut(document));
        }
    }
}
