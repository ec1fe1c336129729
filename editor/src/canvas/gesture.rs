//! Clicks and drags on the canvas.

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Ui, Vec2};
use indexmap::IndexSet;

use super::hit::{self, Hit};
use super::{Palette, Picked, Target, graph};
use crate::command::Command;
use crate::edit::{Input, OUTPUT, Outcome, wires};
use crate::tab::Tab;

/// Positions are in the graph's units, so that a drag survives zooming.
#[derive(Clone)]
pub enum Drag {
    Pan,
    Select {
        from: Pos2,
        kept: IndexSet<String>,
    },
    /// Each corner is relative to the pointer.
    Move {
        nodes: Vec<(String, Vec2)>,
        frame: Option<(usize, Vec2)>,
    },
    Resize(usize),
    /// A wire from an output, perhaps just pulled off an input.
    Wire {
        wire: String,
        pin: Pos2,
        pulled_off: Option<Box<Input>>,
    },
    /// A wire drawn backwards.
    FromInput {
        input: Box<Input>,
        pin: Pos2,
    },
}

pub fn respond(ui: &Ui, response: &Response, tab: &mut Tab) {
    let (pointer, origin, keys) =
        ui.input(|input| (input.pointer.latest_pos(), input.pointer.press_origin(), input.modifiers));
    let Some(pointer) = pointer else { return };
    let is_adding = keys.shift || keys.command;
    if response.drag_started() {
        let is_panning = !response.drag_started_by(PointerButton::Primary) || keys.alt;
        tab.view.drag =
            Some(if is_panning { Drag::Pan } else { begin(tab, origin.unwrap_or(pointer), is_adding) });
    }
    if let Some(drag) = tab.view.drag.clone() {
        follow(ui, response, tab, &drag, pointer);
        if !response.dragged() {
            tab.view.drag = None;
            if !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                finish(tab, drag, pointer, keys.shift);
            }
        }
    } else if response.clicked() || response.secondary_clicked() {
        click(ui, response, tab, pointer, is_adding);
    } else if response.hovered() {
        match hit::find(tab, pointer) {
            Hit::Input(..) | Hit::Output(..) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
            Hit::FrameCorner(_) => ui.ctx().set_cursor_icon(CursorIcon::ResizeNwSe),
            _ => {}
        }
    }
}

fn click(ui: &Ui, response: &Response, tab: &mut Tab, pointer: Pos2, is_adding: bool) {
    let (graph, wants_menu) = (tab.graph.clone(), response.double_clicked() || response.secondary_clicked());
    let hit = hit::find(tab, pointer);
    tab.view.picked = None;
    if let Hit::Node(node) | Hit::Input(node, _) | Hit::Output(node, _) = hit {
        let id = &graph.nodes.keys()[node];
        if is_adding {
            if !tab.selection.shift_remove(id) {
                tab.selection.insert(id.clone());
            }
        } else if !(response.secondary_clicked() && tab.selection.contains(id)) {
            tab.selection = [id.clone()].into();
        }
        if response.double_clicked() && !is_adding {
            match tab.subpatch_path(id) {
                Some(path) => tab.commands.push(Command::OpenPath(path)),
                None if id != OUTPUT => tab.view.rename(ui.ctx(), id),
                None => {}
            }
        }
        return;
    }
    tab.selection.retain(|_| is_adding);
    match hit {
        Hit::Wire(wire) => {
            let (name, input) = (graph.wires[wire].name.clone(), graph.input_of(&graph.wires[wire]));
            tab.view.picked = Some(Picked::Wire(name.clone(), input.slot.clone()));
            if response.double_clicked() {
                tab.view.palette = Some(Palette::new(tab.view.spot(), Target::Within(name, input.clone())));
            }
        }
        Hit::FrameTitle(frame) | Hit::FrameCorner(frame) => tab.view.picked = Some(Picked::Frame(frame)),
        _ if wants_menu => tab.view.palette = Some(Palette::new(tab.view.spot(), Target::Canvas)),
        _ => {}
    }
}

fn begin(tab: &mut Tab, origin: Pos2, is_adding: bool) -> Drag {
    let (graph, at) = (tab.graph.clone(), tab.view.to_screen().inverse() * origin);
    let held = |id: &String| Some((id.clone(), graph.nodes.get(id)?.rect.min - at));
    let pull_off = |wire: &graph::Wire| Drag::Wire {
        wire: wire.name.clone(),
        pin: graph.ends(wire)[0],
        pulled_off: Some(Box::new(graph.input_of(wire).clone())),
    };
    tab.view.picked = None;
    match hit::find(tab, origin) {
        Hit::Output(node, output) => {
            let wire = wires::name(&tab.patch, &tab.catalog, &graph.nodes.keys()[node], output);
            Drag::Wire { wire, pin: graph.nodes[node].output_pin(output), pulled_off: None }
        }
        Hit::Input(node, row) => graph.wires.iter().rfind(|wire| wire.to == (node, row)).map_or_else(
            || Drag::FromInput {
                input: Box::new(graph.nodes[node].rows[row].clone()),
                pin: graph.nodes[node].input_pin(row),
            },
            pull_off,
        ),
        Hit::Wire(wire) => pull_off(&graph.wires[wire]),
        Hit::Node(node) => {
            let id = &graph.nodes.keys()[node];
            if !tab.selection.contains(id) {
                tab.selection.retain(|_| is_adding);
                tab.selection.insert(id.clone());
            }
            Drag::Move { nodes: tab.selection.iter().filter_map(held).collect(), frame: None }
        }
        Hit::FrameTitle(frame) => {
            let rect = graph::frame_rect(&tab.patch.frames[frame]);
            Drag::Move {
                nodes: graph.within(rect).filter_map(held).collect(),
                frame: Some((frame, rect.min - at)),
            }
        }
        Hit::FrameCorner(frame) => Drag::Resize(frame),
        Hit::Nothing => {
            Drag::Select { from: at, kept: if is_adding { tab.selection.clone() } else { IndexSet::new() } }
        }
    }
}

fn follow(ui: &Ui, response: &Response, tab: &mut Tab, drag: &Drag, pointer: Pos2) {
    // Dragging past an edge scrolls.
    let beyond = pointer - response.rect.clamp(pointer);
    if beyond != Vec2::ZERO && !matches!(drag, Drag::Pan) {
        tab.view.pan(-beyond.normalized() * 500.0 * ui.input(|input| input.stable_dt).min(0.05));
        ui.ctx().request_repaint();
    }
    let at = tab.view.to_screen().inverse() * pointer;
    match drag {
        Drag::Pan => tab.view.pan(response.drag_delta()),
        Drag::Select { from, kept } => {
            let area = Rect::from_two_pos(*from, at);
            let touched = tab.graph.nodes.iter().filter(|(_, node)| node.rect.intersects(area));
            tab.selection = kept.iter().chain(touched.map(|(id, _)| id)).cloned().collect();
        }
        Drag::Move { nodes, frame } => drop(tab.arrange("Move", |patch, _| {
            patch.layout.extend(nodes.iter().map(|(id, corner)| (id.clone(), (at + *corner).round().into())));
            if let Some((frame, corner)) =
                frame.and_then(|(frame, corner)| Some((patch.frames.get_mut(frame)?, corner)))
            {
                frame.at = (at + corner).round().into();
            }
            Ok(())
        })),
        Drag::Resize(frame) => tab.edit("Resize a frame", |patch, _| {
            if let Some(frame) = patch.frames.get_mut(*frame) {
                frame.size =
                    (at - Pos2::from(frame.at)).max(Vec2::splat(3.0 * hit::FRAME_GRIP)).round().into();
            }
        }),
        Drag::Wire { .. } | Drag::FromInput { .. } => {}
    }
}

/// The wire and input that a drag would join if it ended here, and whether that is allowed.
pub fn landing(tab: &Tab, drag: &Drag, pointer: Pos2) -> Option<(String, Input, Outcome)> {
    let (nodes, at) = (&tab.graph.nodes, tab.view.to_screen().inverse() * pointer);
    let (wire, input) = match (drag, hit::find(tab, pointer)) {
        (Drag::Wire { wire, .. }, Hit::Input(node, row)) => (wire.clone(), &nodes[node].rows[row]),
        (Drag::Wire { wire, .. }, Hit::Node(node)) => {
            let row = (0..nodes[node].rows.len()).find(|&row| nodes[node].row(row).contains(at))?;
            (wire.clone(), &nodes[node].rows[row])
        }
        (Drag::FromInput { input, .. }, Hit::Output(node, output)) => {
            (wires::name(&tab.patch, &tab.catalog, &nodes.keys()[node], output), &**input)
        }
        (Drag::FromInput { input, .. }, Hit::Node(node)) if nodes.keys()[node] != input.slot.node => {
            (wires::name(&tab.patch, &tab.catalog, &nodes.keys()[node], 0), &**input)
        }
        _ => return None,
    };
    let verdict = wires::check(&tab.patch, &tab.catalog, &wire, input);
    Some((wire, input.clone(), verdict))
}

/// The wire that a lone, unwired node is being held over.
pub fn wire_to_enter<'d>(tab: &Tab, drag: &'d Drag, pointer: Pos2) -> Option<(&'d str, usize)> {
    let Drag::Move { nodes, frame: None } = drag else { return None };
    let [(id, _)] = &nodes[..] else { return None };
    let node = tab.graph.nodes.get_index_of(id)?;
    if tab.graph.wires.iter().any(|wire| wire.from.0 == node || wire.to.0 == node) {
        return None;
    }
    let wire = hit::wire_near(&tab.graph, tab.view.to_screen().inverse() * pointer, graph::HEADER)?;
    wires::main_input(&tab.patch, &tab.catalog, id, tab.graph.wires[wire].carries)
        .map(|_| (id.as_str(), wire))
}

fn finish(tab: &mut Tab, drag: Drag, pointer: Pos2, keep_value: bool) {
    let graph = tab.graph.clone();
    if let Some((id, wire)) = wire_to_enter(tab, &drag, pointer) {
        let wire = &graph.wires[wire];
        tab.arrange("Move", |patch, catalog| {
            wires::insert(patch, catalog, &wire.name, graph.input_of(wire), id)
                .map(|()| super::tidy::make_room(patch, catalog, id))
        });
        return;
    }
    let (spot, hit) = (tab.view.spot(), hit::find(tab, pointer));
    match (landing(tab, &drag, pointer), drag) {
        (Some((_, input, _)), Drag::Wire { pulled_off: Some(old), .. }) if old.slot == input.slot => {}
        (Some((wire, input, _)), drag) => drop(tab.arrange("Connect", |patch, catalog| {
            wires::connect(patch, catalog, &wire, &input, keep_value)?;
            if let Drag::Wire { pulled_off: Some(old), .. } = &drag {
                wires::disconnect(patch, catalog, &wire, old);
            }
            Ok(())
        })),
        (None, Drag::Wire { wire, pulled_off, .. }) => {
            if let Some(old) = &pulled_off {
                tab.edit("Disconnect", |patch, catalog| wires::disconnect(patch, catalog, &wire, old));
            }
            tab.view.palette = match hit {
                Hit::Node(node) | Hit::Output(node, _) => {
                    let id = graph.nodes.keys()[node].clone();
                    (wires::split(&wire).0 != id).then(|| Palette::new(spot, Target::InputOf(wire, id)))
                }
                _ => pulled_off.is_none().then(|| Palette::new(spot, Target::After(wire))),
            };
        }
        (None, Drag::FromInput { input, .. }) if !matches!(hit, Hit::Node(_) | Hit::Input(..)) => {
            tab.view.palette = Some(Palette::new(spot, Target::Before(*input)));
        }
        _ => {}
    }
}
