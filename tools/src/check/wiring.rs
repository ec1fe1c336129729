//! Which wires of a resolved graph carry its sound, and which only steer it.

use patchcue_graph::{Entry, Inlet, Place, Resolved, Site, Value};
use patchcue_nodes::{Category, Flow, Form, Role};

/// The site of the patch's output.
pub const OUTPUT: usize = Resolved::OUTPUT;

/// What the checks ask of a site.
pub trait SoundPath {
    /// The name of its kind, unless it is bypassed or no node.
    fn kind_name(&self) -> &'static str;

    /// What is written for a field.
    fn setting(&self, name: &str) -> Option<&Value>;

    /// Whether it reads `inlet` as a signal, on every frame.
    fn follows(&self, inlet: &Inlet) -> bool;

    /// Whether sound that arrives by `inlet` leaves by the output.
    fn passes(&self, inlet: &Inlet) -> bool;

    /// The sites whose sound it passes on.
    fn sources(&self) -> impl Iterator<Item = usize>;

    /// How a message speaks of it.
    fn title(&self) -> String;
}

impl SoundPath for Site {
    fn kind_name(&self) -> &'static str {
        self.active_kind().map_or("", |kind| kind.name)
    }

    fn setting(&self, name: &str) -> Option<&Value> {
        self.node()?.fields.get(name)
    }

    fn follows(&self, inlet: &Inlet) -> bool {
        // What a subpatch is given is read by the sites within it.
        let is_subpatch = self.active_kind().is_some_and(|kind| matches!(kind.role, Role::Subpatch));
        let is_handed_on = is_subpatch && inlet.entry != Entry::Across;
        matches!(inlet.field.form, Form::Signal | Form::Signals) && !inlet.field.read_once && !is_handed_on
    }

    fn passes(&self, inlet: &Inlet) -> bool {
        match self.active_kind() {
            Some(kind) if kind.name == "Math" => self.follows(inlet),
            Some(kind) if kind.category == Category::Clip => false,
            Some(kind) if kind.category == Category::Control && !kind.is_pure => false,
            _ => self.follows(inlet) && inlet.field.flow == Flow::Audio && inlet.field.name != "sidechain",
        }
    }

    fn sources(&self) -> impl Iterator<Item = usize> {
        self.inlets.iter().filter(|inlet| self.passes(inlet)).flat_map(Inlet::sites)
    }

    fn title(&self) -> String {
        match &self.place {
            Place::Node(id) => format!("\"{id}\""),
            Place::Param(name) => format!("the parameter \"{name}\""),
            _ => "the output".into(),
        }
    }
}
