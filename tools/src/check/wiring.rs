//! A patch that compiles, as one list of sites: the nodes and parameters of it and of its subpatches.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue::Registry;
use patchcue_graph::{
    Document, Files, MAX_FILE_BYTES, Node, Patch, Place, SourceMap, Value, decode_text, path_beside,
};
use patchcue_nodes::{Category, Field, Flow, Form, Kind, Role};

use super::Finding;
use crate::Error;

/// The site of the patch's output.
pub const OUTPUT: usize = 0;

#[derive(Default)]
pub struct Wiring {
    pub sites: Vec<Site>,
    /// By path. For a preset, its parent is here too.
    documents: HashMap<String, (String, Arc<Document>)>,
}

/// A node, parameter, trigger or output, in one use of its file.
pub struct Site {
    pub file: String,
    pub place: Place,
    /// What taps it. An output has none.
    pub tap: Option<String>,
    pub node: Option<(&'static Kind, Node)>,
    /// The subpatch node that it is in.
    pub within: Option<usize>,
    pub inlets: Vec<Inlet>,
}

/// One input of a site: a constant plus wires.
#[derive(Clone)]
pub struct Inlet {
    pub field: Field,
    /// A per-play range counts as its middle.
    pub constant: f32,
    /// Each wire's site, and what taps it.
    pub wires: Vec<(usize, String)>,
}

/// One use of one file.
struct Scope<'a> {
    prefix: &'a str,
    /// By what a wire calls them.
    sites: HashMap<String, usize>,
}

impl Wiring {
    pub fn read(registry: &Registry, files: &dyn Files, path: &str) -> Result<Self, Error> {
        let mut wiring = Self::default();
        wiring.add(registry, files, path, None, &HashMap::new())?;
        Ok(wiring)
    }

    /// The patch at `path`, if it has been read.
    pub fn patch(&self, path: &str) -> Option<&Patch> {
        match &*self.documents.get(path)?.1 {
            Document::Patch(patch) => Some(patch),
            Document::Preset(_) => None,
        }
    }

    /// Marks `from` and all that it reads by way of `follow`.
    pub fn upstream(&self, from: usize, follow: impl Fn(&Site, &Inlet) -> bool) -> Vec<bool> {
        let (mut is_reached, mut next) = (vec![false; self.sites.len()], vec![from]);
        while let Some(index) = next.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                let site = &self.sites[index];
                next.extend(site.inlets.iter().filter(|inlet| follow(site, inlet)).flat_map(Inlet::sites));
            }
        }
        is_reached
    }

    /// Gives findings their lines.
    pub fn locate(&self, findings: &mut [Finding]) {
        for (path, (text, _)) in &self.documents {
            let mut map = None;
            for finding in findings.iter_mut().filter(|finding| finding.diagnostic.file == *path) {
                finding.diagnostic.locate_in(map.get_or_insert_with(|| SourceMap::new(text)));
            }
        }
    }

    fn open(&mut self, files: &dyn Files, path: &str) -> Result<(String, Patch), Error> {
        if !self.documents.contains_key(path) {
            let bytes = files.read(path, MAX_FILE_BYTES).map_err(|cause| Error::in_file(path, cause))?;
            let text = decode_text(&bytes, path)?;
            let document = Arc::new(Document::parse(&text, path)?);
            self.documents.insert(path.into(), (text.into_owned(), document));
        }
        match &*self.documents[path].1.clone() {
            Document::Patch(patch) => Ok((path.into(), Patch::clone(patch))),
            Document::Preset(preset) => self.open(files, &path_beside(path, &preset.parent)),
        }
    }

    /// Adds one use of a file, and gives the site of its output. `given` has the inlet for each of
    /// its `$names`, and under the empty name for its `Input` nodes.
    fn add(
        &mut self,
        registry: &Registry,
        files: &dyn Files,
        path: &str,
        within: Option<usize>,
        given: &HashMap<String, Inlet>,
    ) -> Result<usize, Error> {
        let (file, patch) = self.open(files, path)?;
        let prefix = within
            .and_then(|outer| self.sites[outer].tap.as_ref())
            .map_or(String::new(), |tap| format!("{tap}.."));
        let (output, mut scope) = (self.sites.len(), Scope { prefix: &prefix, sites: HashMap::new() });
        let site = |place, tap, inlets| Site { file: file.clone(), place, tap, node: None, within, inlets };
        self.sites.push(site(Place::Top("output".into()), None, Vec::new()));
        let controls = patch.params.keys().map(|name| (format!("${name}"), Place::Param(name.clone())));
        let triggers = patch.triggers.iter().map(|name| (format!("${name}"), Place::Top("triggers".into())));
        for (wire, place) in
            controls.chain(triggers).chain(patch.nodes.keys().map(|id| (id.clone(), Place::Node(id.clone()))))
        {
            scope.sites.insert(wire.clone(), self.sites.len());
            self.sites.push(site(
                place,
                Some(format!("{prefix}{wire}")),
                Vec::from_iter(given.get(&wire).cloned()),
            ));
        }
        self.sites[output].inlets.push(scope.inlet(Field::audio("output"), &patch.output));

        for (id, node) in patch.nodes {
            let (index, Some(kind)) = (scope.sites[&id], registry.get(&node.kind)) else { continue };
            let mut inlets = scope.inlets(kind, &node);
            match (kind.role, node.fields.get("path")) {
                _ if node.bypass => {}
                (Role::Input, _) => inlets.extend(given.get("").cloned()),
                (Role::Subpatch, Some(Value::Text(path))) => {
                    let mut given = HashMap::from_iter(
                        inlets
                            .iter()
                            .filter(|inlet| inlet.field.flow == Flow::Audio)
                            .map(|inlet| (String::new(), inlet.clone())),
                    );
                    if let Some(Value::Map(params)) = node.fields.get("params") {
                        given.extend(params.iter().map(|(name, value)| {
                            (format!("${name}"), scope.inlet(Field::signal("params", 0.0), value))
                        }));
                    }
                    let inner = self.add(registry, files, &path_beside(&file, path), Some(index), &given)?;
                    // Its sound comes from within. What it is given still counts as used.
                    inlets.iter_mut().for_each(|inlet| inlet.field.flow = Flow::Control);
                    inlets.iter_mut().for_each(|inlet| inlet.field.read_once = true);
                    inlets.push(self.sites[inner].inlets[0].clone());
                }
                _ => {}
            }
            (self.sites[index].inlets, self.sites[index].node) = (inlets, Some((kind, node)));
        }
        Ok(output)
    }
}

impl Scope<'_> {
    /// One for each field that is written or takes audio, and for each entry of a list of signals.
    fn inlets(&self, kind: &Kind, node: &Node) -> Vec<Inlet> {
        let inlets = |field: &Field| match (field.form, node.fields.get(field.name)) {
            (Form::Path, _) => Vec::new(),
            (Form::Signals, Some(Value::List(items))) => {
                items.iter().map(|item| self.inlet(*field, item)).collect()
            }
            (_, Some(value)) => vec![self.inlet(*field, value)],
            (Form::Signal, None) if field.flow == Flow::Audio => {
                vec![self.inlet(*field, &Value::Number(field.default))]
            }
            _ => Vec::new(),
        };
        kind.fields.iter().flat_map(inlets).collect()
    }

    fn inlet(&self, field: Field, value: &Value) -> Inlet {
        let (mut inlet, mut values) = (Inlet { field, constant: 0.0, wires: Vec::new() }, vec![value]);
        while let Some(value) = values.pop() {
            match value {
                Value::Number(number) => inlet.constant += number,
                Value::Range { min, max } => inlet.constant += (min + max) / 2.0,
                Value::Text(wire) => {
                    let site = self.sites.get(wire).or_else(|| self.sites.get(wire.split('.').next()?));
                    inlet.wires.extend(site.map(|&site| (site, format!("{}{wire}", self.prefix))));
                }
                Value::List(items) => values.extend(items.iter().rev()),
                Value::Item { fields, .. } | Value::Map(fields) => values.extend(fields.values()),
                Value::Name(_) => {}
            }
        }
        inlet
    }
}

impl Inlet {
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.wires.iter().map(|wire| wire.0)
    }

    /// Whether the node reads it as a signal, on every frame.
    pub fn is_followed(&self) -> bool {
        matches!(self.field.form, Form::Signal | Form::Signals) && !self.field.read_once
    }
}

impl Site {
    /// The name of its kind, unless it is bypassed or no node.
    pub fn kind_name(&self) -> &'static str {
        self.kind().map_or("", |kind| kind.name)
    }

    /// Its kind, unless it is bypassed or no node.
    pub fn kind(&self) -> Option<&'static Kind> {
        self.node.as_ref().filter(|(_, node)| !node.bypass).map(|(kind, _)| *kind)
    }

    pub fn setting(&self, name: &str) -> Option<&Value> {
        self.node.as_ref()?.1.fields.get(name)
    }

    /// Whether sound that arrives by `inlet` leaves by the output.
    pub fn passes(&self, inlet: &Inlet) -> bool {
        match self.kind() {
            Some(kind) if kind.name == "Math" => inlet.is_followed(),
            Some(kind) if kind.category == Category::Clip => false,
            Some(kind) if kind.category == Category::Control && !kind.is_pure => false,
            _ => inlet.is_followed() && inlet.field.flow == Flow::Audio && inlet.field.name != "sidechain",
        }
    }

    /// The sites whose sound it passes on.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.inlets.iter().filter(|inlet| self.passes(inlet)).flat_map(Inlet::sites)
    }

    /// How a message speaks of it.
    pub fn name(&self) -> String {
        match &self.place {
            Place::Node(id) => format!("\"{id}\""),
            Place::Param(name) => format!("the parameter \"{name}\""),
            _ => "the output".into(),
        }
    }
}
