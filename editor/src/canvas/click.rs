//! Clicks on the canvas, and a parameter that is dropped on it.

use egui::{DragAndDrop, Pos2, Response, Ui};
use patchcue_tools::edit::OUTPUT;

use super::hit::{self, Hit};
use super::{DETAIL_ZOOM, Palette, PaletteTarget, View};
use crate::command::{Commands, EditorCommand};
use crate::tab::{Picked, Tab};
use crate::widgets::source::Source;

/// A parameter that no value has taken, but that lands on a node, asks for one of the node's inputs.
pub fn drop_parameter(ui: &Ui, response: &Response, tab: &Tab, view: &mut View) {
    let Some(pointer) =
        view.pointer.filter(|_| !response.drag_stopped() && ui.input(|input| input.pointer.any_released()))
    else {
        return;
    };
    if let Some(source) = DragAndDrop::payload::<Source>(ui.ctx())
        && let Hit::Node(node) | Hit::Input(node, _) = hit::find(tab, view, pointer)
    {
        let id = tab.diagram.nodes.keys()[node].clone();
        view.palette = Some(Palette::new(view.spot(), PaletteTarget::InputOf(source.0.clone(), id)));
    }
}

pub fn click(
    ui: &Ui,
    response: &Response,
    tab: &Tab,
    commands: &mut Commands,
    view: &mut View,
    pointer: Pos2,
    is_adding: bool,
) {
    let diagram = &tab.diagram;
    let wants_menu = response.double_clicked() || response.secondary_clicked();
    let hit = hit::find(tab, view, pointer);
    let mut selection = tab.selection.clone();
    if let Hit::Node(node) | Hit::Input(node, _) | Hit::Output(node, _) = hit {
        let id = &diagram.nodes.keys()[node];
        if is_adding {
            if !selection.shift_remove(id) {
                selection.insert(id.clone());
            }
        } else if !(response.secondary_clicked() && selection.contains(id)) {
            selection = [id.clone()].into();
        }
        commands.select(selection);
        if response.double_clicked() && !is_adding {
            let is_on_title = (view.to_screen() * diagram.nodes[node].header()).contains(pointer);
            match tab.subpatch_path(id) {
                Some(_) => commands.push(EditorCommand::Enter(id.clone())),
                None if view.to_screen().scaling < DETAIL_ZOOM => {
                    commands.push(EditorCommand::LookAt(id.clone()))
                }
                None if !is_on_title && crate::inspector::has_picture(&tab.patch, id) => {
                    commands.push(EditorCommand::ShowShape)
                }
                None if id != OUTPUT => view.rename(ui.ctx(), id),
                None => {}
            }
        }
        return;
    }
    selection.retain(|_| is_adding);
    commands.select(selection);
    match hit {
        Hit::Wire(wire) => {
            let name = diagram.wires[wire].name.clone();
            let input = diagram.input_of(&diagram.wires[wire]);
            let picked = Picked::Wire(name.clone(), input.slot.clone());
            commands.change(|tab| tab.picked = Some(picked));
            if response.double_clicked() {
                view.palette = Some(Palette::new(view.spot(), PaletteTarget::Within(name, input.clone())));
            }
        }
        Hit::FrameTitle(frame) | Hit::FrameCorner(frame) => {
            commands.change(move |tab| tab.picked = Some(Picked::Frame(frame)))
        }
        _ if wants_menu => view.palette = Some(Palette::new(view.spot(), PaletteTarget::Canvas)),
        _ => {}
    }
}
