//! Where a patch's nodes, pins and wires lie on the canvas. It is rebuilt after each edit, from the
//! resolved graph, so that drawing a frame follows no names.

mod route;
mod rows;
mod settle;
pub mod tidy;

use std::sync::Arc;

use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};
use indexmap::IndexMap;
use patchcue_graph::{Entry, Patch, Resolved, Value};
use patchcue_nodes::kinds::notify;
use patchcue_nodes::{Flow, Form, Kind, Output, PortType};
use patchcue_tools::edit::{NodeCatalog, NodeInput, OUTPUT, Slot, Units, wires};

use crate::theme;

pub const WIDTH: f32 = 152.0;
pub const HEADER: f32 = 22.0;
pub const PICTURE: f32 = 24.0;
pub const ROW: f32 = 18.0;
const OUTPUT_WIDTH: f32 = 66.0;

#[derive(Default)]
pub struct Diagram {
    /// The patch's nodes in its order, and last the output.
    pub nodes: IndexMap<String, NodeBox>,
    pub wires: Vec<WireLine>,
    /// Where the patch's frames are drawn.
    pub frames: Vec<Rect>,
    pub units: Units,
}

pub struct NodeBox {
    pub rect: Rect,
    pub kind: Option<&'static Kind>,
    pub outputs: &'static [Output],
    /// The inputs that it shows. The inspector has the rest.
    pub rows: Vec<NodeInput>,
    /// The first line of each row, and last how many there are. A scaled input takes a second, for its ends.
    lines: Vec<usize>,
    pub is_output: bool,
    /// Wires lead from it to the output.
    pub is_heard: bool,
}

pub struct WireLine {
    /// As it is written.
    pub name: String,
    /// A node's index, and that of its output.
    pub from: (usize, usize),
    /// A node's index, and that of its row.
    pub to: (usize, usize),
    pub carries: PortType,
    pub color: Color32,
    /// Its way round the nodes that a plain curve would cross.
    pub detour: Option<Arc<[Pos2]>>,
}

impl NodeBox {
    /// Several outputs each have a row; one has its pin in the header.
    pub fn output_rows(&self) -> usize {
        if self.outputs.len() > 1 { self.outputs.len() } else { 0 }
    }

    pub fn header(&self) -> Rect {
        self.rect.with_max_y(self.rect.top() + HEADER)
    }

    pub fn picture(&self) -> Rect {
        Rect::from_min_size(self.rect.min + vec2(0.0, HEADER), vec2(WIDTH, PICTURE))
    }

    /// Counts the rows of outputs too.
    pub fn line(&self, line: usize) -> Rect {
        Rect::from_min_size(
            self.picture().left_bottom() + vec2(0.0, 3.0 + ROW * line as f32),
            vec2(WIDTH, ROW),
        )
    }

    pub fn row(&self, row: usize) -> Rect {
        if self.is_output { self.rect } else { self.line(self.output_rows() + self.lines[row]) }
    }

    pub fn input_pin(&self, row: usize) -> Pos2 {
        self.row(row).left_center()
    }

    pub fn output_pin(&self, output: usize) -> Pos2 {
        if self.output_rows() == 0 { self.header() } else { self.line(output) }.right_center()
    }
}

/// The colour of an input's pin, and of the signals that reach it.
pub fn pin_color(input: &NodeInput) -> Option<Color32> {
    let is_control = |port| port == PortType::Signal && input.field.flow != Flow::Audio;
    input.port().map(|port| if is_control(port) { theme::CONTROL } else { theme::port(port) })
}

impl Diagram {
    /// The nodes that do not reach the output.
    pub fn unheard(&self) -> indexmap::IndexSet<String> {
        self.nodes.iter().filter(|(_, node)| !node.is_heard).map(|(id, _)| id.clone()).collect()
    }

    /// `kept` is shown even at its default, so that a row does not vanish while it is dragged.
    pub fn new(patch: &Patch, resolved: &Resolved, catalog: &NodeCatalog, kept: Option<&Slot>) -> Self {
        let heard = heard(patch, resolved);
        let mut diagram = Self { frames: patch.frames.iter().map(frame_rect).collect(), ..Self::default() };
        for id in patch.nodes.keys().map(String::as_str).chain([OUTPUT]) {
            let kind = catalog.kind(patch, id);
            let is_output = id == OUTPUT;
            let mut rows = catalog.inputs(patch, id);
            rows.retain(|input| is_output || kept == Some(&input.slot) || rows::is_shown(patch, kind, input));
            let corner = patch.layout.get(id).map_or(Pos2::ZERO, Pos2::from);
            let rect = Rect::from_min_size(corner, vec2(OUTPUT_WIDTH, HEADER));
            let is_heard = resolved.root().node_site(id).is_none_or(|site| heard[site]);
            let mut lines = vec![0];
            for (row, input) in rows.iter().enumerate() {
                let shown = shown_term(patch, resolved, input).map(|term| input.terms(patch)[term]);
                lines.push(lines[row] + if matches!(shown, Some(Value::Scaled(_))) { 2 } else { 1 });
            }
            let outputs = catalog.outputs(patch, id);
            let mut node = NodeBox { rect, kind, outputs, rows, lines, is_output, is_heard };
            if !is_output {
                node.rect.max = node.row(node.rows.len()).right_top() + vec2(0.0, 3.0);
            }
            diagram.nodes.insert(id.to_owned(), node);
        }
        for (node, shown) in diagram.nodes.values().enumerate() {
            for (row, input) in shown.rows.iter().enumerate() {
                diagram.wires.extend(input.references(patch).into_iter().filter_map(|name| {
                    let patchcue_graph::Wire { site, output, carries } = wires::from_node(resolved, name)?;
                    let color = match carries {
                        _ if !input.accepts(carries) => theme::ERROR,
                        PortType::Signal => pin_color(input)?,
                        other => theme::port(other),
                    };
                    let from = (patch.nodes.get_index_of(&resolved.sites()[site].name)?, output);
                    Some(WireLine { name: name.into(), from, to: (node, row), carries, color, detour: None })
                }));
            }
        }
        diagram.units = Units::new(patch, diagram.nodes.values().flat_map(|node| &node.rows));
        diagram
    }

    /// Points along a wire, as many as it needs at this zoom.
    pub fn path(&self, wire: &WireLine, zoom: f32) -> Vec<Pos2> {
        wire.detour.as_ref().map_or_else(|| curve(self.ends(wire), zoom), |detour| detour.to_vec())
    }

    pub fn wire_bounds(&self, wire: &WireLine) -> Rect {
        let [from, to] = self.ends(wire);
        match &wire.detour {
            Some(detour) => Rect::from_points(detour).expand(2.0),
            None => Rect::from_two_pos(from, to).expand2(vec2(20.0 + (from.x - to.x).max(0.0) / 4.0, 2.0)),
        }
    }

    /// Gives a patch the places of its nodes and frames, as they are drawn.
    pub fn write_down(&self, patch: &mut Patch) {
        patch.layout.extend(self.places());
        for (frame, rect) in
            patch.frames.iter_mut().zip(&self.frames).filter(|(frame, rect)| frame_rect(frame) != **rect)
        {
            frame.at = rect.min.into();
            frame.size = rect.size().into();
        }
    }

    pub fn ends(&self, wire: &WireLine) -> [Pos2; 2] {
        [self.nodes[wire.from.0].output_pin(wire.from.1), self.nodes[wire.to.0].input_pin(wire.to.1)]
    }

    pub fn input_of(&self, wire: &WireLine) -> &NodeInput {
        &self.nodes[wire.to.0].rows[wire.to.1]
    }

    pub fn bounds<'i>(&self, ids: impl IntoIterator<Item = &'i String>) -> Rect {
        ids.into_iter()
            .filter_map(|id| self.nodes.get(id))
            .fold(Rect::NOTHING, |all, node| all.union(node.rect))
    }

    /// The bounds of all nodes and frames.
    pub fn whole(&self) -> Rect {
        self.nodes
            .values()
            .map(|node| node.rect)
            .chain(self.frames.iter().copied())
            .fold(Rect::NOTHING, Rect::union)
    }

    /// The nodes whose centres lie in `area`.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = &String> {
        self.nodes.iter().filter(move |(_, node)| area.contains(node.rect.center())).map(|(id, _)| id)
    }

    /// The top left corner of each node, as a patch's `layout` has them.
    pub fn places(&self) -> IndexMap<String, [f32; 2]> {
        self.nodes.iter().map(|(id, node)| (id.clone(), node.rect.min.into())).collect()
    }

    pub fn place(&mut self, node: usize, corner: Pos2) {
        let rect = &mut self.nodes[node].rect;
        *rect = Rect::from_min_size(corner, rect.size());
    }
}

/// For each site, whether it reaches the output, or the game by way of a `Notify`.
fn heard(patch: &Patch, resolved: &Resolved) -> Vec<bool> {
    let upstream = |end: usize| {
        resolved.upstream(end, |_, inlet| inlet.entry != Entry::Across || inlet.field.form == Form::Loop)
    };
    let mut heard = upstream(Resolved::OUTPUT);
    let notifiers = patch.nodes.iter().filter(|(_, node)| node.kind == notify::KIND.name && !node.bypass);
    for site in notifiers.filter_map(|(id, _)| resolved.root().node_site(id)) {
        if !heard[site] {
            for (is_heard, is_told) in heard.iter_mut().zip(upstream(site)) {
                *is_heard |= is_told;
            }
        }
    }
    heard
}

/// The term of an input's sum that its row shows: the first that is not drawn as a wire.
pub fn shown_term(patch: &Patch, resolved: &Resolved, input: &NodeInput) -> Option<usize> {
    let is_wire =
        |term: &Value| input.reference(term).is_some_and(|wire| wires::from_node(resolved, wire).is_some());
    input.terms(patch).into_iter().position(|term| !is_wire(term))
}

pub fn frame_color(patch: &Patch, frame: usize) -> Color32 {
    theme::frame(patch.frames[frame].color.unwrap_or(theme::in_turn(frame)))
}

pub fn frame_rect(frame: &patchcue_graph::Frame) -> Rect {
    Rect::from_min_size(frame.at.into(), frame.size.into())
}

/// A frame that holds `bounds`, with room for its title.
pub fn frame_around(bounds: Rect, text: String) -> patchcue_graph::Frame {
    let rect = Rect::from_min_max(bounds.min - vec2(14.0, 34.0), bounds.max + Vec2::splat(14.0));
    patchcue_graph::Frame { text, at: rect.min.round().into(), size: rect.size().round().into(), color: None }
}

/// Points along a wire between two pins, as many as it needs at this zoom.
pub fn curve([from, to]: [Pos2; 2], zoom: f32) -> Vec<Pos2> {
    let pull = ((to.x - from.x).abs() * 0.5).max((from.distance(to) * 0.3).min(40.0));
    let out = pos2(from.x + pull, from.y);
    let back = pos2(to.x - pull, to.y);
    let steps = (from.distance(to) * zoom / 4.0).clamp(4.0, 8.0 + 24.0 * zoom.min(1.0)) as usize;
    let point = |t: f32| {
        let middle = out.lerp(back, t);
        from.lerp(out, t).lerp(middle, t).lerp(middle.lerp(back.lerp(to, t), t), t)
    };
    (0..=steps).map(|step| point(step as f32 / steps as f32)).collect()
}
