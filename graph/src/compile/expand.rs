//! Puts the sites of a patch, and of each use of a subpatch, into one list.

use std::sync::Arc;

use patchcue_nodes::dsp::Random;
use patchcue_nodes::kinds::map;
use patchcue_nodes::{Bounds, Field, Form, Kind, PortType, Registry, Role};

use super::documents::{Documents, Loaded};
use super::fields::{Counts, Reader, Scope};
use super::{Faults, Instance, Resolved, Site, Stop, checks, order, split_wire};
use crate::limits::{MAX_DEPTH, MAX_EXPANDED_BYTES, MAX_ITEMS, MAX_NODES};
use crate::module::{Body, Held, Input, Term};
use crate::{Diagnostic, Document, Files, Node, Param, Place, Value};

struct Expander<'a> {
    registry: &'a Registry,
    documents: Documents<'a>,
    faults: Faults,
    instances: Vec<Arc<Instance>>,
    sites: Vec<Site>,
    kinds: Vec<&'static Kind>,
    /// The files from the outermost patch to the one being expanded.
    within: Vec<Arc<str>>,
    /// The ids of the subpatch nodes that lead there, as the start of a tap.
    prefix: String,
    tap_paths: &'a [String],
    taps: Vec<Option<Input>>,
    counts: Counts,
    text_bytes: usize,
}

/// The graph of `document`, or else of the file at `path`, without its inlets.
pub(super) fn expand(
    registry: &Registry,
    files: &dyn Files,
    tap_paths: &[String],
    path: &str,
    document: Option<&Document>,
) -> Resolved {
    let mut expander = Expander {
        registry,
        documents: Documents::new(files),
        faults: Faults::new(),
        instances: Vec::new(),
        sites: Vec::new(),
        kinds: Vec::new(),
        within: Vec::new(),
        prefix: String::new(),
        tap_paths,
        taps: vec![None; tap_paths.len()],
        counts: Counts::default(),
        text_bytes: 0,
    };
    let expanded = expander.root(path, document);
    let is_whole = expanded.is_ok();
    let (output, taps) = expanded.unwrap_or_else(|Stop| (Input::silent(), Vec::new()));
    if expander.counts.scaled_inputs > 0 {
        expander.kind_index(&map::KIND);
    }
    let Expander { documents, mut faults, instances, sites, kinds, .. } = expander;
    let mut graph = Resolved {
        registry: registry.clone(),
        texts: documents.into_texts(),
        instances,
        sites,
        kinds,
        output,
        taps,
        order: None,
        faults: Faults::new(),
    };
    graph.order = is_whole.then(|| order::order(&graph, &mut faults));
    Resolved { faults, ..graph }
}

fn alias(input: Input) -> Body {
    clamped(input, Bounds::ANY)
}

fn clamped(input: Input, Bounds { min, max, .. }: Bounds) -> Body {
    Body::Alias { input, min, max }
}

impl<'a> Expander<'a> {
    /// Gives the output and the taps.
    fn root(&mut self, path: &str, document: Option<&Document>) -> Result<(Input, Vec<Input>), Stop> {
        let opened = self.documents.open_root(path, document, &mut self.faults);
        let is_open = opened.is_ok();
        let loaded =
            opened.unwrap_or_else(|Stop| Arc::new(Loaded { file: path.into(), ..Loaded::default() }));
        let controls = (0..loaded.controls.len()).map(Term::Control).collect();
        let scope = Scope { controls, ..self.add_instance(loaded, None, Random::new(0)) };
        if !is_open {
            return Err(Stop);
        }
        let output = self.patch(&scope, Term::Feed.into())?;
        let mut reader = Reader::new(&scope, None, &mut self.faults, &mut self.counts);
        let taps = self.tap_paths.iter().zip(&mut self.taps);
        Ok((output, taps.map(|(path, found)| found.take().unwrap_or_else(|| reader.tap(path))).collect()))
    }

    /// Adds the sites of one use of a patch, all silent. Wires may point forwards, so every site
    /// has its place before any is read.
    fn add_instance(&mut self, loaded: Arc<Loaded>, within: Option<usize>, random: Random) -> Scope<'a> {
        let instance =
            Arc::new(Instance { loaded, index: self.instances.len(), within, output_site: self.sites.len() });
        self.instances.push(instance.clone());
        let Loaded { file, patch, controls, .. } = &*instance.loaded;
        let site = |place, name: String| Site {
            file: file.clone(),
            place,
            seed_key: random.fork_named(&name).bits(),
            name,
            within,
            kind: None,
            inlets: Vec::new(),
            instance: instance.clone(),
            inner: None,
            body: alias(Input::silent()),
        };
        self.sites.push(site(Place::Top("output".into()), String::new()));
        for name in controls {
            let is_param = patch.params.contains_key(name);
            let place = if is_param { Place::Param(name.clone()) } else { Place::Top("triggers".into()) };
            self.sites.push(site(place, format!("${name}")));
        }
        let scope =
            Scope { instance: instance.clone(), registry: self.registry, random, controls: Vec::new() };
        self.sites.extend(patch.nodes.iter().map(|(id, node)| Site {
            kind: self.registry.get(&node.kind),
            seed_key: scope.random_of(id, node).bits(),
            ..site(Place::Node(id.clone()), id.clone())
        }));
        scope
    }

    /// Reads the nodes of one use of a patch, and gives its output. Its `Input` nodes stand for `feed`.
    fn patch(&mut self, scope: &Scope, mut feed: Input) -> Result<Input, Stop> {
        let Loaded { file, patch, text_bytes, .. } = &*scope.instance.loaded;
        self.within.push(file.clone());
        self.counts.nodes += patch.nodes.len();
        self.counts.items += scope.controls.len();
        self.text_bytes += text_bytes;
        self.check_limits()?;

        for (site, (id, node)) in (scope.instance.first_node_site()..).zip(&patch.nodes) {
            self.sites[site].body = self.node(scope, site, (id, node), &mut feed)?;
            self.check_limits()?;
        }
        let mut reader = Reader::new(scope, None, &mut self.faults, &mut self.counts);
        let output = reader.output(&patch.output);
        for (tap, input) in self.tap_paths.iter().zip(&mut self.taps) {
            if let Some(wire) = tap.strip_prefix(&self.prefix).filter(|wire| !wire.contains("..")) {
                *input = Some(reader.tap(wire));
            }
        }
        self.check_limits()?;
        self.within.pop();
        Ok(output)
    }

    fn check_limits(&mut self) -> Result<(), Stop> {
        let limit = if self.counts.nodes > MAX_NODES {
            format!("{MAX_NODES} nodes")
        } else if self.counts.nodes + self.counts.scaled_inputs > MAX_NODES {
            format!("{MAX_NODES} nodes and scaled inputs")
        } else if self.counts.items > MAX_ITEMS {
            format!("{MAX_ITEMS} sum items, segments and parameters")
        } else if self.text_bytes > MAX_EXPANDED_BYTES {
            format!("{} MiB of text", MAX_EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        let message = format!("the patch is over the limit of {limit}, with its subpatches expanded");
        self.faults.push(Diagnostic::new(&*self.within[0], Place::Top("nodes".into()), message));
        Err(Stop)
    }

    fn node(
        &mut self,
        scope: &Scope,
        site: usize,
        (id, node): (&str, &Node),
        feed: &mut Input,
    ) -> Result<Body, Stop> {
        let Some(kind) = self.sites[site].kind else {
            let message = format!("unknown kind `{}`", node.kind);
            let unknown = Diagnostic::new(scope.instance.file(), Place::Node(id.into()), message);
            self.faults.push(unknown.suggest(&node.kind, self.registry.iter().map(|kind| kind.name)));
            return Ok(alias(Input::silent()));
        };
        let fields =
            Reader::new(scope, Some((id, node)), &mut self.faults, &mut self.counts).fields(kind, node);
        Ok(match (kind.role, fields.first()) {
            _ if node.bypass => alias(through(kind, &fields)),
            // Later `Input` nodes read this one, so that the feed is worked out once.
            (Role::Input, _) => alias(std::mem::replace(feed, Term::Wire { node: site, output: 0 }.into())),
            (Role::Subpatch, Some(Held::Path(path))) => {
                alias(self.subpatch(scope, site, (id, node), kind, path, through(kind, &fields))?)
            }
            _ => Body::Node { kind: self.kind_index(kind), fields },
        })
    }

    fn kind_index(&mut self, kind: &'static Kind) -> usize {
        self.kinds.iter().position(|known| std::ptr::eq(*known, kind)).unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        })
    }

    fn subpatch(
        &mut self,
        outer: &Scope,
        site: usize,
        (id, node): (&str, &Node),
        kind: &Kind,
        path: &str,
        feed: Input,
    ) -> Result<Input, Stop> {
        let file = outer.instance.file();
        let place = Place::Field { node: id.into(), field: kind.fields[0].name.into() };
        let Ok(loaded) = self.documents.open(path, (file, place.clone()), &mut self.faults) else {
            return Ok(Input::silent());
        };
        if let Some(start) = self.within.iter().position(|within| *within == loaded.file) {
            let message = format!(
                "the patch includes itself: {} -> {}",
                self.within[start..].join(" -> "),
                loaded.file
            );
            self.faults.push(Diagnostic::new(file, place, message));
            return Ok(Input::silent());
        }
        if self.within.len() > MAX_DEPTH {
            let message = format!("subpatches are over the limit of {MAX_DEPTH} deep");
            self.faults.push(Diagnostic::new(file, place, message));
            return Err(Stop);
        }

        let random = if node.seed.as_deref() == Some("") { outer.random } else { outer.random_of(id, node) };
        let mut inner = self.add_instance(loaded.clone(), Some(site), random);
        self.sites[site].inner = Some(inner.instance.clone());
        inner.controls = loaded.header.params.values().map(|param| Term::Constant(param.default)).collect();
        inner.controls.resize(loaded.controls.len(), Term::Constant(0.0));
        for field in kind.fields.iter().filter(|field| field.form == Form::Params) {
            self.give(outer, (id, node), field, path, &mut inner);
        }

        let inner_prefix = format!("{}{id}..", self.prefix);
        let outer_prefix = std::mem::replace(&mut self.prefix, inner_prefix);
        let output = self.patch(&inner, feed);
        self.prefix = outer_prefix;
        output
    }

    /// Sets the parameters and triggers of `inner` that `field` of its subpatch node gives.
    fn give(
        &mut self,
        outer: &Scope,
        (id, node): (&str, &Node),
        field: &Field,
        path: &str,
        inner: &mut Scope,
    ) {
        let Some(Value::Map(given)) = node.fields.get(field.name) else { return };
        let loaded = &inner.instance.loaded;
        for (name, value) in given {
            let fault = |message| {
                let place = Place::Field { node: id.into(), field: field.name.into() };
                Diagnostic::new(outer.instance.file(), place, format!("`{name}`: {message}"))
            };
            let Some(index) = loaded.controls.get_index_of(name) else {
                let unknown = fault(format!("`{path}` has no such parameter or trigger"));
                self.faults.push(unknown.suggest(name, loaded.controls.iter().map(String::as_str)));
                continue;
            };
            let param = loaded.header.params.get(name);
            if let Value::Text(text) = value
                && param.is_some_and(|param| param.choice(text).is_some())
                && outer.instance.node_site(text).is_some()
            {
                self.faults.push(fault(format!("`{text}` is both a choice and a node; rename the node")));
            } else if let Some(param) = param.filter(|param| is_constant(&outer.instance, param, value)) {
                match checks::constant_for(param, value, fault) {
                    Ok(value) => inner.controls[index] = Term::Constant(value),
                    Err(fault) => self.faults.push(*fault),
                }
            } else {
                let form = param.map_or(Field::trigger(field.name), |param| {
                    field.form(Form::Signal).range(param.min, param.max)
                });
                let input = Reader::new(outer, Some((id, node)), &mut self.faults, &mut self.counts)
                    .named_input(&form, name, value);
                // Its own site holds the input, so that it is worked out once however many nodes read it.
                let site = inner.instance.control_site(index);
                let range = param.map_or(Bounds::ANY, |param| Bounds::new(param.min, param.max));
                self.sites[site].body = clamped(input, range);
                inner.controls[index] = Term::Wire { node: site, output: 0 };
            }
        }
    }
}

/// The input that a node passes on. One that makes triggers of a signal has nothing to pass on.
fn through(kind: &Kind, fields: &[Held]) -> Input {
    let gives_triggers = kind.outputs.iter().any(|output| output.carries == PortType::Trigger);
    let field = kind.through().filter(|field| field.form == Form::Trigger || !gives_triggers);
    match field.map(|field| &fields[field.index]) {
        Some(Held::Input(input)) => input.clone(),
        Some(Held::Inputs(inputs)) => inputs.first().cloned().unwrap_or_else(Input::silent),
        _ => Input::silent(),
    }
}

/// Whether what `outer` gives a parameter is meant as a number or a choice, and not as a signal.
fn is_constant(outer: &Instance, param: &Param, value: &Value) -> bool {
    match value {
        Value::Text(text) if !param.choices.is_empty() => {
            let is_wire = text.starts_with('$') || outer.node_site(split_wire(text).0).is_some();
            param.choice(text).is_some() || !is_wire
        }
        other => matches!(other, Value::Number(_)),
    }
}
