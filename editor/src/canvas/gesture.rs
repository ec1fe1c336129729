//! Drags on the canvas.
//!
//! What lies under the pointer as a drag begins decides which [`Drag`] it is. A move edits the patch on
//! every frame, and the history joins those edits into one step. A wire edits it only when it is dropped.

use egui::{CursorIcon, DragAndDrop, PointerButton, Pos2, Rect, Response, Ui, Vec2};
use indexmap::IndexSet;
use patchcue_graph::split_wire;
use patchcue_tools::edit::{NodeInput, Outcome, wires};

use super::hit::{self, Hit};
use super::{DETAIL_ZOOM, Palette, PaletteTarget, View, click};
use crate::command::Commands;
use crate::diagram::{self, WireLine, tidy};
use crate::tab::{Plug, Tab, modulation};
use crate::widgets::source::{self, Source};

/// A wire scrolls the canvas only this near its edge, since it may be on its way to another panel.
const SCROLLING_EDGE: f32 = 14.0;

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
        pulled_off: Option<Box<NodeInput>>,
    },
    /// A wire drawn backwards.
    FromInput {
        input: Box<NodeInput>,
        pin: Pos2,
    },
}

pub fn respond(ui: &Ui, response: &Response, tab: &Tab, commands: &mut Commands, view: &mut View) {
    let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
    let origin = ui.input(|input| input.pointer.press_origin());
    let keys = ui.input(|input| input.modifiers);
    let is_adding = keys.shift || keys.command;
    if response.drag_started() {
        let is_panning = !response.drag_started_by(PointerButton::Primary) || keys.alt;
        view.drag = Some(if is_panning {
            Drag::Pan
        } else {
            begin(tab, commands, view, origin.unwrap_or(pointer), is_adding)
        });
    }
    if let Some(drag) = view.drag.clone() {
        follow(ui, response, tab, commands, view, drag.clone(), pointer);
        if !response.dragged() {
            view.drag = None;
            let was_moving = matches!(drag, Drag::Move { .. } | Drag::Resize(_));
            // A wire that is let go over another panel is that panel's to take.
            if !ui.input(|input| input.key_pressed(egui::Key::Escape))
                && (was_moving || response.rect.contains(pointer))
            {
                finish(tab, commands, view, drag, pointer, keys);
            }
            if was_moving {
                commands.change(|tab| {
                    tab.is_moving = false;
                    tab.refresh();
                });
            }
        }
    } else if response.clicked() || response.secondary_clicked() {
        click::click(ui, response, tab, commands, view, pointer, is_adding);
    } else if response.hovered() {
        match hit::find(tab, view, pointer) {
            Hit::Output(node, _) if tab.diagram.units.is_control(&tab.diagram.nodes.keys()[node]) => {
                source::point_at(ui.ctx(), &tab.diagram.nodes.keys()[node]);
                ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            }
            Hit::Input(..) | Hit::Output(..) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
            Hit::FrameCorner(_) => ui.ctx().set_cursor_icon(CursorIcon::ResizeNwSe),
            _ => {}
        }
    }
}

fn begin(tab: &Tab, commands: &mut Commands, view: &View, origin: Pos2, is_adding: bool) -> Drag {
    let diagram = &tab.diagram;
    let at = view.to_screen().inverse() * origin;
    let held = |id: &String| Some((id.clone(), diagram.nodes.get(id)?.rect.min - at));
    let pull_off = |wire: &WireLine| Drag::Wire {
        wire: wire.name.clone(),
        pin: diagram.ends(wire)[0],
        pulled_off: Some(Box::new(diagram.input_of(wire).clone())),
    };
    commands.change(|tab| tab.picked = None);
    match hit::find(tab, view, origin) {
        Hit::Output(node, output) => {
            let wire = wires::name(&tab.patch, &tab.catalog, &diagram.nodes.keys()[node], output);
            Drag::Wire { wire, pin: diagram.nodes[node].output_pin(output), pulled_off: None }
        }
        Hit::Input(node, row) => diagram.wires.iter().rfind(|wire| wire.to == (node, row)).map_or_else(
            || Drag::FromInput {
                input: Box::new(diagram.nodes[node].rows[row].clone()),
                pin: diagram.nodes[node].input_pin(row),
            },
            pull_off,
        ),
        Hit::Wire(wire) => pull_off(&diagram.wires[wire]),
        Hit::Node(node) => {
            let id = &diagram.nodes.keys()[node];
            let mut selection = tab.selection.clone();
            if !selection.contains(id) {
                selection.retain(|_| is_adding);
                selection.insert(id.clone());
            }
            let nodes = selection.iter().filter_map(held).collect();
            commands.select(selection);
            Drag::Move { nodes, frame: None }
        }
        Hit::FrameTitle(frame) => {
            let rect = diagram.frames[frame];
            Drag::Move {
                nodes: diagram.within(rect).filter_map(held).collect(),
                frame: Some((frame, rect.min - at)),
            }
        }
        Hit::FrameCorner(frame) => Drag::Resize(frame),
        Hit::Nothing => {
            Drag::Select { from: at, kept: if is_adding { tab.selection.clone() } else { IndexSet::new() } }
        }
    }
}

fn follow(
    ui: &Ui,
    response: &Response,
    tab: &Tab,
    commands: &mut Commands,
    view: &mut View,
    drag: Drag,
    pointer: Pos2,
) {
    // Dragging past an edge scrolls.
    let beyond = pointer - response.rect.clamp(pointer);
    let has_left = matches!(drag, Drag::Wire { .. }) && beyond.length() > SCROLLING_EDGE;
    if beyond != Vec2::ZERO && !matches!(drag, Drag::Pan) && !has_left {
        view.pan(-beyond.normalized() * 500.0 * ui.input(|input| input.stable_dt).min(0.05));
        ui.ctx().request_repaint();
    }
    let at = view.to_screen().inverse() * pointer;
    if matches!(drag, Drag::Move { .. } | Drag::Resize(_)) {
        commands.change(|tab| tab.is_moving = true);
    }
    match drag {
        Drag::Pan => view.pan(response.drag_delta()),
        Drag::Select { from, kept } => {
            let area = Rect::from_two_pos(from, at);
            let touched = tab.diagram.nodes.iter().filter(|(_, node)| node.rect.intersects(area));
            commands.select(kept.iter().chain(touched.map(|(id, _)| id)).cloned());
        }
        Drag::Move { nodes, frame } => commands.arrange("Move", move |patch, _| {
            patch.layout.extend(nodes.into_iter().map(|(id, corner)| (id, (at + corner).round().into())));
            if let Some((frame, corner)) =
                frame.and_then(|(frame, corner)| Some((patch.frames.get_mut(frame)?, corner)))
            {
                frame.at = (at + corner).round().into();
            }
            Ok(())
        }),
        Drag::Resize(frame) => commands.arrange("Resize a frame", move |patch, _| {
            if let Some(frame) = patch.frames.get_mut(frame) {
                frame.size =
                    (at - Pos2::from(frame.at)).max(Vec2::splat(3.0 * hit::FRAME_GRIP)).round().into();
            }
            Ok(())
        }),
        Drag::Wire { wire, pulled_off: None, .. } if !response.rect.contains(pointer) => {
            source::point_at(ui.ctx(), &wire);
            DragAndDrop::set_payload(ui.ctx(), Source(wire));
        }
        Drag::Wire { .. } | Drag::FromInput { .. } => DragAndDrop::clear_payload(ui.ctx()),
    }
}

/// What a drag would join if it ended here.
pub struct Landing {
    wire: String,
    pub input: NodeInput,
    /// It is on the input's value, and not on its pin.
    pub is_on_value: bool,
    pub verdict: Outcome,
}

pub fn landing(tab: &Tab, view: &View, drag: &Drag, pointer: Pos2) -> Option<Landing> {
    let nodes = &tab.diagram.nodes;
    let at = view.to_screen().inverse() * pointer;
    let hit = hit::find(tab, view, pointer);
    let (wire, input) = match (drag, hit) {
        (Drag::Wire { wire, .. }, Hit::Input(node, row)) => (wire.clone(), &nodes[node].rows[row]),
        (Drag::Wire { wire, .. }, Hit::Node(node))
            if view.to_screen().scaling >= DETAIL_ZOOM || nodes[node].is_output =>
        {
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
    let verdict = wires::check(&tab.resolved, &wire, input);
    let is_on_value = matches!((drag, hit), (Drag::Wire { .. }, Hit::Node(_)))
        && modulation::is_movable(input)
        && !input.is_list_entry();
    Some(Landing { wire, input: input.clone(), is_on_value, verdict })
}

/// The wire that a lone, unwired node is being held over.
pub fn wire_to_enter<'d>(tab: &Tab, view: &View, drag: &'d Drag, pointer: Pos2) -> Option<(&'d str, usize)> {
    let Drag::Move { nodes, frame: None } = drag else { return None };
    let [(id, _)] = &nodes[..] else { return None };
    let node = tab.diagram.nodes.get_index_of(id)?;
    if tab.diagram.wires.iter().any(|wire| wire.from.0 == node || wire.to.0 == node) {
        return None;
    }
    let wire = hit::wire_near(&tab.diagram, view.to_screen().inverse() * pointer, diagram::HEADER)?;
    wires::main_input(&tab.patch, &tab.catalog, id, tab.diagram.wires[wire].carries)
        .map(|_| (id.as_str(), wire))
}

fn finish(
    tab: &Tab,
    commands: &mut Commands,
    view: &mut View,
    drag: Drag,
    pointer: Pos2,
    keys: egui::Modifiers,
) {
    let diagram = &tab.diagram;
    if let Some((id, wire)) = wire_to_enter(tab, view, &drag, pointer) {
        let input = diagram.input_of(&diagram.wires[wire]).clone();
        let wire = diagram.wires[wire].name.clone();
        let id = id.to_owned();
        commands.arrange("Move", move |patch, catalog| {
            wires::insert(patch, catalog, &wire, &input, &id)?;
            tidy::make_room(patch, catalog, &id);
            Ok(())
        });
        return;
    }
    let spot = view.spot();
    let hit = hit::find(tab, view, pointer);
    match (landing(tab, view, &drag, pointer), drag) {
        (Some(landing), Drag::Wire { pulled_off: Some(old), .. }) if old.slot == landing.input.slot => {}
        (Some(Landing { wire, input, is_on_value, .. }), drag) => {
            let how = match keys {
                _ if keys.shift => Plug::Add,
                _ if keys.command => Plug::Replace,
                _ if is_on_value => Plug::Modulate,
                _ => Plug::Fit,
            };
            let input = tab.as_dragged(&input);
            let seen = tab.seen(&wire);
            commands.arrange("Connect", move |patch, catalog| {
                modulation::plug(patch, catalog, &wire, &input, how, seen)?;
                if let Drag::Wire { pulled_off: Some(old), .. } = &drag {
                    wires::disconnect(patch, catalog, &wire, old);
                }
                Ok(())
            })
        }
        (None, Drag::Wire { wire, pulled_off, .. }) => {
            if let Some(old) = &pulled_off {
                commands.disconnect(&wire, old);
            }
            view.palette = match hit {
                Hit::Node(node) | Hit::Output(node, _) => {
                    let id = diagram.nodes.keys()[node].clone();
                    (split_wire(&wire).0 != id).then(|| Palette::new(spot, PaletteTarget::InputOf(wire, id)))
                }
                _ => pulled_off.is_none().then(|| Palette::new(spot, PaletteTarget::After(wire))),
            };
        }
        (None, Drag::FromInput { input, .. }) if !matches!(hit, Hit::Node(_) | Hit::Input(..)) => {
            view.palette = Some(Palette::new(spot, PaletteTarget::Before(tab.as_dragged(&input))));
        }
        _ => {}
    }
}
