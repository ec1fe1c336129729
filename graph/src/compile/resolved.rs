//! A patch with all its names followed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_nodes::{Kind, Registry};

use super::{Entry, Faults, Inlet, Instance, Site, Wire, emit, expand, inlets};
use crate::module::Input;
use crate::{Diagnostic, Document, Files, Module, Report, SourceMap};

/// A patch as the compiler understands it: presets applied, subpatches expanded and wires typed.
///
/// Every document has one, however wrong. What cannot be followed is left out of the graph, and is
/// among its [`faults`](Self::faults). A file that cannot be read stands for an empty patch.
pub struct Resolved {
    pub(super) registry: Registry,
    /// Each patch and preset that was asked for, and its text if that was read and parsed.
    pub(super) texts: IndexMap<String, Option<String>>,
    pub(super) instances: Vec<Arc<Instance>>,
    pub(super) sites: Vec<Site>,
    /// Those that the sites' bodies name by index.
    pub(super) kinds: Vec<&'static Kind>,
    pub(super) output: Input,
    pub(super) taps: Vec<Input>,
    /// The sites that are heard, each after all that it reads. Nothing if expanding had to stop.
    pub(super) order: Option<Vec<usize>>,
    pub(super) faults: Faults,
}

impl Resolved {
    /// The site of the outermost patch's output.
    pub const OUTPUT: usize = 0;

    /// Reads and resolves a patch or a preset. No audio file is read.
    pub fn load(registry: &Registry, files: &dyn Files, path: &str) -> Self {
        inlets::with_inlets(expand::expand(registry, files, &[], path, None))
    }

    /// Resolves a document as if it were the file at `path`. It has no lines of its own.
    pub fn new(registry: &Registry, files: &dyn Files, document: &Document, path: &str) -> Self {
        inlets::with_inlets(expand::expand(registry, files, &[], path, Some(document)))
    }

    /// The outermost patch.
    pub fn root(&self) -> &Instance {
        &self.instances[0]
    }

    /// The sites of the outermost patch, then those of each use of a subpatch.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// The paths of the patches and presets that it was made from, or that could not be read.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    /// The part of it that is heard, as data, unless expanding had to stop. It can be planned if there are no faults.
    pub fn module(&self) -> Option<Module> {
        emit::emit(self)
    }

    /// All that is wrong with its text. Audio files, and what only a kernel can judge, wait for a compile.
    pub fn faults(&self) -> Report {
        self.report(self.faults.clone())
    }

    /// What `text` would be as a wire in the outermost patch. A node of an unknown kind gives a signal.
    pub fn wire(&self, text: &str) -> Option<Wire> {
        self.root().written_wire(&self.registry, text)
    }

    /// The names from the outermost patch to a site, as in `motor..hiss`. It also taps the site.
    pub fn path(&self, site: usize) -> String {
        let mut names: Vec<_> = self.around(site).map(|site| site.name.as_str()).collect();
        names.reverse();
        names.join("..")
    }

    /// What taps a wire: its site's path, and the output's name unless it is the first.
    pub fn wire_path(&self, wire: Wire) -> String {
        match self.sites[wire.site].kind.filter(|_| wire.output > 0) {
            Some(kind) => format!("{}.{}", self.path(wire.site), kind.outputs[wire.output].name),
            None => self.path(wire.site),
        }
    }

    /// A site, then the subpatch nodes that it is in.
    pub fn around(&self, site: usize) -> impl Iterator<Item = &Site> {
        std::iter::successors(Some(&self.sites[site]), |site| site.within.map(|outer| &self.sites[outer]))
    }

    /// For each site, its line from 1, if its file was read as text. This parses each file again.
    pub fn lines(&self) -> Vec<Option<usize>> {
        let maps: HashMap<_, _> =
            self.read_texts().map(|(path, text)| (path, SourceMap::new(text))).collect();
        self.sites.iter().map(|site| Some(maps.get(&*site.file)?.line(&site.place))).collect()
    }

    /// Gives each of `diagnostics` that is about one of its files a line.
    pub fn locate<'a>(&self, diagnostics: impl IntoIterator<Item = &'a mut Diagnostic>) {
        let mut maps = HashMap::new();
        for diagnostic in diagnostics.into_iter().filter(|diagnostic| diagnostic.line.is_none()) {
            if let Some((path, Some(text))) = self.texts.get_key_value(&diagnostic.file) {
                diagnostic.locate_in(maps.entry(path).or_insert_with(|| SourceMap::new(text)));
            }
        }
    }

    /// For each site, whether it is `from`, or `from` reads it by way of inlets that pass `follow`.
    pub fn upstream(&self, from: usize, follow: impl Fn(&Site, &Inlet) -> bool) -> Vec<bool> {
        self.readers(from, follow).iter().map(Option::is_some).collect()
    }

    /// The sites that lead from `from` to `to` within their own patch, with both ends, if any do. A
    /// wire from `to` back to `from` would then close a cycle.
    pub fn route(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let readers = self.readers(to, |_, inlet| inlet.entry != Entry::Across);
        readers[from]?;
        Some(std::iter::successors(Some(from), |&site| readers[site].filter(|_| site != to)).collect())
    }

    /// For each site upstream of `from`, the next one on a way there.
    fn readers(&self, from: usize, follow: impl Fn(&Site, &Inlet) -> bool) -> Vec<Option<usize>> {
        let mut readers = vec![None; self.sites.len()];
        readers[from] = Some(from);
        let mut open = vec![from];
        while let Some(reader) = open.pop() {
            let site = &self.sites[reader];
            for source in site.inlets.iter().filter(|inlet| follow(site, inlet)).flat_map(Inlet::sites) {
                if readers[source].is_none() {
                    readers[source] = Some(reader);
                    open.push(source);
                }
            }
        }
        readers
    }

    fn read_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts.iter().filter_map(|(path, text)| Some((path.as_str(), text.as_deref()?)))
    }

    /// The faults, each once however often its subpatch is used, with their lines.
    pub(super) fn report(&self, mut faults: Faults) -> Report {
        let mut seen = HashSet::new();
        faults.retain(|fault| seen.insert((fault.file.clone(), fault.place.clone(), fault.message.clone())));
        self.locate(&mut faults);
        Report { diagnostics: faults }
    }
}
