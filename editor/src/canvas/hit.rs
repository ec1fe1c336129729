//! What lies under the pointer.

use egui::Pos2;

use super::View;
use crate::diagram::{self, Diagram};
use crate::tab::Tab;

/// The height of a frame's title, and the side of its resizing corner.
pub const FRAME_GRIP: f32 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    /// A node's index, and that of its output.
    Output(usize, usize),
    /// A node's index, and that of its row.
    Input(usize, usize),
    Node(usize),
    Wire(usize),
    FrameTitle(usize),
    FrameCorner(usize),
    Nothing,
}

/// `at` is on the screen.
pub fn find(tab: &Tab, view: &View, at: Pos2) -> Hit {
    let to_screen = view.to_screen();
    let at = to_screen.inverse() * at;
    let reach = (9.0 / to_screen.scaling).min(12.0);
    for (index, node) in
        tab.diagram.nodes.values().enumerate().rev().filter(|(_, n)| n.rect.expand(reach).contains(at))
    {
        let is_near = |pin: Pos2| (pin.x - at.x).abs() < reach && (pin.y - at.y).abs() <= diagram::ROW / 2.0;
        if let Some(output) = (0..node.outputs.len()).find(|&output| is_near(node.output_pin(output))) {
            return Hit::Output(index, output);
        }
        if let Some(row) =
            (0..node.rows.len()).find(|&row| node.rows[row].port().is_some() && is_near(node.input_pin(row)))
        {
            return Hit::Input(index, row);
        }
        if node.rect.contains(at) {
            return Hit::Node(index);
        }
    }
    if let Some(wire) = wire_near(&tab.diagram, at, 8.0 / to_screen.scaling) {
        return Hit::Wire(wire);
    }
    let on_frame = |(index, &rect): (usize, &egui::Rect)| match rect {
        rect if !rect.contains(at) => None,
        rect if at.y < rect.top() + FRAME_GRIP => Some(Hit::FrameTitle(index)),
        rect => ((rect.max - at).max_elem() < FRAME_GRIP).then_some(Hit::FrameCorner(index)),
    };
    tab.diagram.frames.iter().enumerate().rev().find_map(on_frame).unwrap_or(Hit::Nothing)
}

/// `at` and `reach` are in the graph's units.
pub fn wire_near(diagram: &Diagram, at: Pos2, reach: f32) -> Option<usize> {
    let to_segment = |pair: &[Pos2]| {
        let along = pair[1] - pair[0];
        at.distance(
            pair[0] + along * ((at - pair[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0),
        )
    };
    let wires = diagram.wires.iter().enumerate();
    wires
        .filter(|(_, wire)| diagram.wire_bounds(wire).expand(reach).contains(at))
        .map(|(index, wire)| {
            (index, diagram.path(wire, 1.0).windows(2).map(to_segment).fold(f32::MAX, f32::min))
        })
        .filter(|&(_, distance)| distance < reach)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}
