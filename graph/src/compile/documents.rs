//! Reads each patch file once, and applies presets to their parents.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Faults, Stop, checks};
use crate::header::Header;
use crate::limits::MAX_DEPTH;
use crate::{
    Diagnostic, Document, Files, MAX_FILE_BYTES, Patch, Place, Preset, Report, decode_text, path_beside,
};

/// A patch, with the defaults that its presets give.
#[derive(Clone, Default)]
pub(super) struct Loaded {
    /// The file of the patch itself.
    pub file: Arc<str>,
    pub patch: Arc<Patch>,
    pub header: Header,
    /// The names of the parameters, then of the triggers.
    pub controls: IndexSet<String>,
    pub text_bytes: usize,
}

pub(super) struct Documents<'a> {
    files: &'a dyn Files,
    /// By path; nothing for a file that is at fault.
    loaded: IndexMap<String, Option<Arc<Loaded>>>,
    texts: Vec<(String, String)>,
    /// The presets that are being opened.
    children: Vec<String>,
}

/// The file and place that name another file.
pub(super) type Mention<'a> = (&'a str, Place);

impl<'a> Documents<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, loaded: IndexMap::new(), texts: Vec::new(), children: Vec::new() }
    }

    pub fn open_root(
        &mut self,
        path: &str,
        document: Option<&Document>,
        faults: &mut Faults,
    ) -> Result<Arc<Loaded>, Stop> {
        let Some(document) = document else { return self.open(path, (path, Place::File), faults) };
        let loaded = self.resolve(path, document.clone(), 0, faults)?;
        self.loaded.insert(path.into(), Some(loaded.clone()));
        Ok(loaded)
    }

    pub fn open(&mut self, path: &str, mention: Mention, faults: &mut Faults) -> Result<Arc<Loaded>, Stop> {
        if let Some(known) = self.loaded.get(path) {
            return known.clone().ok_or(Stop);
        }
        let loaded = self
            .read(path, mention, faults)
            .and_then(|(document, bytes)| self.resolve(path, document, bytes, faults));
        self.loaded.insert(path.into(), loaded.as_ref().ok().cloned());
        loaded
    }

    fn read(
        &mut self,
        path: &str,
        (file, place): Mention,
        faults: &mut Faults,
    ) -> Result<(Document, usize), Stop> {
        let read = self.files.read(path, MAX_FILE_BYTES);
        let parsed = read
            .map_err(|cause| Diagnostic::new(file, place, format!("cannot read `{path}`: {cause}")).into())
            .and_then(|bytes| {
                let text = decode_text(&bytes, path)?;
                let document = Document::parse(&text, path)?;
                self.texts.push((path.into(), text.to_string()));
                Ok((document, bytes.len()))
            });
        parsed.map_err(|report: Report| {
            faults.extend(report.diagnostics);
            Stop
        })
    }

    fn resolve(
        &mut self,
        path: &str,
        document: Document,
        text_bytes: usize,
        faults: &mut Faults,
    ) -> Result<Arc<Loaded>, Stop> {
        Ok(Arc::new(match document {
            Document::Patch(patch) => {
                let header = Header {
                    params: patch.params.clone(),
                    triggers: patch.triggers.clone(),
                    voices: patch.voices,
                    bus: patch.bus.clone(),
                    rolloff: patch.rolloff,
                };
                checks::check_ids(&patch, path, faults);
                header.check(path, faults);
                let controls = patch.params.keys().chain(&patch.triggers).cloned().collect();
                Loaded { file: path.into(), header, controls, patch: Arc::from(patch), text_bytes }
            }
            Document::Preset(preset) => self.apply(path, &preset, faults)?,
        }))
    }

    fn apply(&mut self, path: &str, preset: &Preset, faults: &mut Faults) -> Result<Loaded, Stop> {
        let place = Place::Top("parent".into());
        let parent = path_beside(path, &preset.parent);
        let problem = if parent == path || self.children.contains(&parent) {
            Some(format!("the preset follows itself, through `{parent}`"))
        } else if self.children.len() >= MAX_DEPTH {
            Some(format!("presets follow each other more than {MAX_DEPTH} deep"))
        } else {
            checks::path_problem(&preset.parent)
        };
        if let Some(problem) = problem {
            faults.push(Diagnostic::new(path, place, problem));
            return Err(Stop);
        }
        self.children.push(path.into());
        let parent = self.open(&parent, (path, place), faults);
        self.children.pop();

        let mut loaded = Loaded::clone(&*parent?);
        for (name, value) in &preset.params {
            let fault = |message| Diagnostic::new(path, Place::Param(name.clone()), message);
            let Some(param) = loaded.header.params.get_mut(name) else {
                let unknown = fault(format!("`{}` has no parameter `{name}`", preset.parent));
                faults.push(unknown.suggest(name, loaded.header.params.keys().map(String::as_str)));
                continue;
            };
            match checks::constant_for(param, value, fault) {
                Ok(value) => param.default = value,
                Err(fault) => faults.push(*fault),
            }
        }
        Ok(loaded)
    }

    /// Each file that was asked for, and its text if that parsed.
    pub fn into_texts(self) -> IndexMap<String, Option<String>> {
        let mut texts: IndexMap<_, _> = self.loaded.into_keys().map(|path| (path, None)).collect();
        texts.extend(self.texts.into_iter().map(|(path, text)| (path, Some(text))));
        texts
    }
}
