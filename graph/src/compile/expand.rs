//! Puts the nodes of a patch, and of each use of a subpatch, into one list.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Bounds, Field, Form, Kind, Role};

use super::documents::{Documents, Loaded};
use super::fields::{Reader, Scope};
use super::flat::{Body, Flat, FlatNode, Held, Input};
use super::{Compiler, Faults, Stop, header};
use crate::limits::{MAX_DEPTH, MAX_EXPANDED_BYTES, MAX_ITEMS, MAX_NODES};
use crate::{Diagnostic, Node, Place, Value};

struct Expander<'a, 'f> {
    compiler: &'a Compiler<'a>,
    documents: &'a mut Documents<'f>,
    faults: &'a mut Faults,
    nodes: Vec<FlatNode>,
    /// The files from the outermost patch to the one being expanded.
    within: Vec<Arc<str>>,
    /// The ids of the subpatch nodes that lead there, as the start of a tap.
    prefix: String,
    taps: Vec<Option<Input>>,
    node_count: usize,
    item_count: usize,
    text_bytes: usize,
}

pub(super) fn expand(
    compiler: &Compiler,
    root: &Loaded,
    documents: &mut Documents,
    faults: &mut Faults,
) -> Result<Flat, Stop> {
    let names = root.params.keys().chain(&root.patch.triggers);
    let scope = Scope {
        loaded: root,
        registry: compiler.registry,
        first_node: 0,
        random: Random::new(0),
        controls: names.enumerate().map(|(index, name)| (name.as_str(), Input::Control(index))).collect(),
        feed: if compiler.has_input { Input::Feed } else { Input::SILENT },
    };
    let mut expander = Expander {
        compiler,
        documents,
        faults,
        nodes: Vec::new(),
        within: Vec::new(),
        prefix: String::new(),
        taps: vec![None; compiler.taps.len()],
        node_count: 0,
        item_count: 0,
        text_bytes: 0,
    };
    let output = expander.patch(&scope)?;
    let mut reader = Reader::new(&scope, None, expander.faults, &mut expander.item_count);
    let taps = compiler.taps.iter().zip(expander.taps);
    let taps = taps.map(|(tap, inner)| inner.unwrap_or_else(|| reader.tap(tap))).collect();
    Ok(Flat { nodes: expander.nodes, output, taps })
}

impl Expander<'_, '_> {
    /// Adds the nodes of one use of a patch, and returns its output.
    fn patch(&mut self, scope: &Scope) -> Result<Input, Stop> {
        let Loaded { file, patch, text_bytes, .. } = scope.loaded;
        self.within.push(file.clone());
        self.node_count += patch.nodes.len();
        self.item_count += scope.controls.len();
        self.text_bytes += text_bytes;
        self.check_limits()?;

        // Wires may point forwards, so every node has its index before any is read.
        self.nodes.extend(patch.nodes.iter().map(|(id, node)| FlatNode {
            file: file.clone(),
            id: id.clone(),
            seed_key: scope.random_of(id, node).bits(),
            body: Body::Alias(Input::SILENT, Bounds::ANY),
        }));
        for (index, (id, node)) in patch.nodes.iter().enumerate() {
            self.nodes[scope.first_node + index].body = self.node(scope, id, node)?;
            self.check_limits()?;
        }
        let mut reader = Reader::new(scope, None, self.faults, &mut self.item_count);
        let output = reader.output(&patch.output);
        for (tap, input) in self.compiler.taps.iter().zip(&mut self.taps) {
            if let Some(wire) = tap.strip_prefix(&self.prefix).filter(|wire| !wire.contains("..")) {
                *input = Some(reader.tap(wire));
            }
        }
        self.check_limits()?;
        self.within.pop();
        Ok(output)
    }

    fn check_limits(&mut self) -> Result<(), Stop> {
        let limit = if self.node_count > MAX_NODES {
            format!("{MAX_NODES} nodes")
        } else if self.item_count > MAX_ITEMS {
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

    fn node(&mut self, scope: &Scope, id: &str, node: &Node) -> Result<Body, Stop> {
        let alias = |input| Body::Alias(input, Bounds::ANY);
        let Some(kind) = scope.registry.get(&node.kind) else {
            let unknown = Diagnostic::new(
                &*scope.loaded.file,
                Place::Node(id.into()),
                format!("unknown kind `{}`", node.kind),
            );
            self.faults.push(unknown.suggest(&node.kind, scope.registry.iter().map(|kind| kind.name)));
            return Ok(alias(Input::SILENT));
        };
        let fields =
            Reader::new(scope, Some((id, node)), self.faults, &mut self.item_count).fields(kind, node);
        let through = || match kind.through().map(|field| &fields[field.index]) {
            Some(Held::Input(input)) => input.clone(),
            Some(Held::Inputs(inputs)) => inputs.first().cloned().unwrap_or(Input::SILENT),
            _ => Input::SILENT,
        };
        Ok(match (kind.role, fields.first()) {
            _ if node.bypass => alias(through()),
            (Role::Input, _) => alias(scope.feed.clone()),
            (Role::Subpatch, Some(Held::Path(path))) => {
                alias(self.subpatch(scope, (id, node), kind, path, through())?)
            }
            _ => Body::Node(kind, fields),
        })
    }

    fn subpatch(
        &mut self,
        outer: &Scope,
        (id, node): (&str, &Node),
        kind: &Kind,
        path: &str,
        feed: Input,
    ) -> Result<Input, Stop> {
        let file = &*outer.loaded.file;
        let place = |field: &Field| Place::Field { node: id.into(), field: field.name.into() };
        let path_place = place(&kind.fields[0]);
        let Ok(loaded) = self.documents.open(path, (file, path_place.clone()), self.faults) else {
            return Ok(Input::SILENT);
        };
        if let Some(start) = self.within.iter().position(|within| *within == loaded.file) {
            let message = format!(
                "the patch includes itself: {} -> {}",
                self.within[start..].join(" -> "),
                loaded.file
            );
            self.faults.push(Diagnostic::new(file, path_place, message));
            return Ok(Input::SILENT);
        }
        if self.within.len() > MAX_DEPTH {
            self.faults.push(Diagnostic::new(
                file,
                path_place,
                format!("subpatches are over the limit of {MAX_DEPTH} deep"),
            ));
            return Err(Stop);
        }

        let defaults =
            loaded.params.iter().map(|(name, param)| (name.as_str(), Input::Constant(param.default)));
        let mut controls: HashMap<_, _> =
            defaults.chain(loaded.patch.triggers.iter().map(|name| (name.as_str(), Input::SILENT))).collect();
        for field in kind.fields.iter().filter(|field| field.form == Form::Params) {
            let Some(Value::Map(given)) = node.fields.get(field.name) else { continue };
            for (name, value) in given {
                let fault = |message| Diagnostic::new(file, place(field), format!("`{name}`: {message}"));
                let Some(control) = controls.get_mut(name.as_str()) else {
                    let known = loaded.params.keys().chain(&loaded.patch.triggers).map(String::as_str);
                    self.faults.push(
                        fault(format!("`{path}` has no such parameter or trigger")).suggest(name, known),
                    );
                    continue;
                };
                let param = loaded.params.get(name);
                let is_choice = |text: &String| param.is_some_and(|param| param.choices.contains(text));
                let is_constant = match value {
                    Value::Text(text) if is_choice(text) && outer.loaded.patch.nodes.contains_key(text) => {
                        self.faults
                            .push(fault(format!("`{text}` is both a choice and a node; rename the node")));
                        continue;
                    }
                    Value::Text(text) if param.is_some_and(|param| !param.choices.is_empty()) => {
                        let id = text.split('.').next().unwrap_or_default();
                        is_choice(text)
                            || !(text.starts_with('$') || outer.loaded.patch.nodes.contains_key(id))
                    }
                    other => matches!(other, Value::Number(_)),
                };
                if let Some(param) = param.filter(|_| is_constant) {
                    match header::constant_for(param, value, fault) {
                        Ok(value) => *control = Input::Constant(value),
                        Err(fault) => self.faults.push(*fault),
                    }
                    continue;
                }
                let form = param.map_or(Field::trigger(field.name), |param| {
                    field.form(Form::Signal).range(param.min, param.max)
                });
                let input = Reader::new(outer, Some((id, node)), self.faults, &mut self.item_count)
                    .named_input(&form, name, value);
                *control = self.share(
                    outer,
                    id,
                    input,
                    param.map_or(Bounds::ANY, |param| Bounds::new(param.min, param.max)),
                );
            }
        }
        let feed = self.share(outer, id, feed, Bounds::ANY);
        let random = if node.seed.as_deref() == Some("") { outer.random } else { outer.random_of(id, node) };
        let registry = self.compiler.registry;
        let inner_prefix = format!("{}{id}..", self.prefix);
        let outer_prefix = std::mem::replace(&mut self.prefix, inner_prefix);
        let first_node = self.nodes.len();
        let output = self.patch(&Scope { loaded: &loaded, registry, first_node, random, controls, feed });
        self.prefix = outer_prefix;
        output
    }

    /// A wire from an input, so that it is worked out once however many nodes read it.
    fn share(&mut self, scope: &Scope, id: &str, input: Input, range: Bounds) -> Input {
        self.nodes.push(FlatNode {
            file: scope.loaded.file.clone(),
            id: id.into(),
            seed_key: 0,
            body: Body::Alias(input, range),
        });
        Input::Wire { node: self.nodes.len() - 1, output: 0 }
    }
}
