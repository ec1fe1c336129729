//! The searchable list that adds a node, or picks one of a node's inputs.

use egui::{Align2, Color32, Id, Key, Modifiers, Pos2, Sense, TextEdit, Ui, WidgetType, vec2};
use patchcue_graph::Patch;
use patchcue_nodes::Kind;

use super::graph::{HEADER, PICTURE, WIDTH};
use crate::edit::{Catalog, Input, Outcome, nodes, wires};
use crate::tab::Tab;
use crate::{search, theme, widgets};

pub struct Palette {
    /// In the graph's units.
    at: Pos2,
    target: Target,
    pub query: String,
    chosen: usize,
    is_new: bool,
}

/// What the choice is wired to.
#[derive(Clone)]
pub enum Target {
    Canvas,
    /// A node that takes this wire.
    After(String),
    /// A node that feeds this input.
    Before(Input),
    /// A node between this wire and this input.
    Within(String, Input),
    /// No new node, but the input of this node that takes this wire.
    InputOf(String, String),
}

struct Choice {
    name: String,
    note: String,
    doc: &'static str,
    color: Color32,
    pick: Result<&'static Kind, Input>,
}

impl Palette {
    pub fn new(at: Pos2, target: Target) -> Self {
        Self { at, target, query: String::new(), chosen: 0, is_new: true }
    }

    fn choices(&self, patch: &Patch, catalog: &Catalog) -> Vec<Choice> {
        let carries = |wire: &str| wires::resolve(patch, catalog, wire).map(|(_, carries)| carries);
        let choices = if let Target::InputOf(wire, id) = &self.target {
            let fitting = catalog
                .inputs(patch, id)
                .into_iter()
                .filter(|input| carries(wire).is_some_and(|port| input.accepts(port)));
            Vec::from_iter(fitting.map(|input| Choice {
                name: input.label.clone(),
                note: input.field.unit.symbol().into(),
                doc: input.field.doc,
                color: super::graph::pin_color(&input).unwrap_or(theme::FAINT),
                pick: Err(input),
            }))
        } else {
            let takes = |kind: &Kind, wire: &str| {
                let mut trial = Patch::default();
                let id = nodes::add(&mut trial, kind, [0.0; 2]);
                carries(wire).is_some_and(|port| {
                    wires::main_input(&trial, catalog, &id, port)
                        .is_some_and(|input| input.port() == Some(port))
                })
            };
            let feeds = |kind: &Kind, input: &Input| {
                kind.outputs.first().is_some_and(|output| input.accepts(output.carries))
            };
            let fits = |kind: &&Kind| match &self.target {
                Target::After(wire) => takes(kind, wire),
                Target::Before(input) => feeds(kind, input),
                Target::Within(wire, input) => takes(kind, wire) && feeds(kind, input),
                _ => true,
            };
            let mut kinds: Vec<_> = catalog.registry.iter().filter(fits).collect();
            let wants_processor = matches!(self.target, Target::After(_) | Target::Within(..));
            kinds.sort_by_key(|kind| (wants_processor && kind.through().is_none(), kind.category));
            Vec::from_iter(kinds.into_iter().map(|kind| Choice {
                name: kind.name.into(),
                note: format!("{:?}", kind.category),
                doc: kind.doc,
                color: theme::category(kind.category),
                pick: Ok(kind),
            }))
        };
        search::best_first(&self.query, choices, |choice| {
            let fields = choice.pick.iter().flat_map(|kind| kind.fields);
            let settings = fields.flat_map(|field| {
                if let patchcue_nodes::Form::Choice(names) = field.form { names } else { &[] }
            });
            (
                choice.name.clone(),
                format!("{} {} {}", choice.note, Vec::from_iter(settings.copied()).join(" "), choice.doc),
            )
        })
    }

    /// Gives the id of the node to select.
    fn apply(
        &self,
        patch: &mut Patch,
        catalog: &Catalog,
        pick: &Result<&'static Kind, Input>,
    ) -> Outcome<String> {
        let kind = match (pick, &self.target) {
            (Err(input), Target::InputOf(wire, id)) => {
                return wires::connect(patch, catalog, wire, input, false).map(|()| id.clone());
            }
            (Err(input), _) => return Ok(input.slot.node.clone()),
            (Ok(kind), _) => kind,
        };
        let corner = self.at
            - match self.target {
                Target::After(_) => vec2(0.0, HEADER + PICTURE + 12.0),
                Target::Before(_) => vec2(WIDTH, HEADER / 2.0),
                _ => vec2(WIDTH / 2.0, HEADER / 2.0),
            };
        let id = nodes::add(patch, kind, corner.into());
        nodes::apply_named_setting(patch, catalog, &id, &self.query);
        match &self.target {
            Target::After(wire) => {
                let entry = wires::resolve(patch, catalog, wire)
                    .and_then(|(_, port)| wires::main_input(patch, catalog, &id, port));
                entry.map_or(Ok(()), |input| wires::connect(patch, catalog, wire, &input, false))
            }
            Target::Before(input) => {
                wires::connect(patch, catalog, &wires::name(patch, catalog, &id, 0), input, false)
            }
            Target::Within(wire, input) => wires::insert(patch, catalog, wire, input, &id),
            _ => Ok(()),
        }?;
        super::tidy::make_room(patch, catalog, &id);
        Ok(id)
    }
}

pub fn show(ui: &Ui, tab: &mut Tab) {
    let Some(mut palette) = tab.view.palette.take() else { return };
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
    let (is_entered, is_cancelled) = (pressed(Key::Enter), pressed(Key::Escape));
    let mut picked = None;
    let area = egui::Area::new(Id::new("palette")).order(egui::Order::Foreground).fade_in(false);
    let area = area.fixed_pos(tab.view.to_screen() * palette.at).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(240.0);
            let hint =
                if matches!(palette.target, Target::InputOf(..)) { "Connect to" } else { "Add a node" };
            let edit = TextEdit::singleline(&mut palette.query).hint_text(hint).desired_width(f32::INFINITY);
            let mut output = edit.show(ui);
            if palette.is_new {
                output.state.cursor.set_char_range(Some(egui::text::CCursorRange::one(output.galley.end())));
                output.state.store(ui.ctx(), output.response.id);
            }
            if !output.response.has_focus() {
                output.response.request_focus();
            }
            let choices = palette.choices(&tab.patch, &tab.catalog);
            let from = if output.response.changed() { 0 } else { palette.chosen };
            palette.chosen = from.saturating_add_signed(step).min(choices.len().saturating_sub(1));
            egui::ScrollArea::vertical()
                .max_height(264.0)
                .min_scrolled_height(264.0)
                .auto_shrink(false)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for (index, choice) in choices.iter().enumerate() {
                        let response = row(ui, choice, index == palette.chosen);
                        if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                            palette.chosen = index;
                        } else if index == palette.chosen && (step != 0 || output.response.changed()) {
                            response.scroll_to_me(None);
                        }
                        if response.clicked() || (is_entered && index == palette.chosen) {
                            picked = Some(choice.pick.clone());
                        }
                    }
                });
            ui.separator();
            ui.scope(|ui| {
                ui.set_min_height(44.0);
                let doc = choices.get(palette.chosen).map_or("Nothing fits.", |choice| choice.doc);
                widgets::hint(ui, doc.split_inclusive(". ").next().unwrap_or(doc));
            });
        });
    });
    let is_left =
        ui.input(|input| input.pointer.any_pressed()) && !area.response.contains_pointer() && !palette.is_new;
    if let Some(pick) = picked {
        let label = if pick.is_ok() { "Add a node" } else { "Connect" };
        if let Some(id) = tab.arrange(label, |patch, catalog| palette.apply(patch, catalog, &pick)) {
            // What follows a node in a wire may have been pushed along.
            if tab.view.is_fitted && matches!(palette.target, Target::Within(..)) {
                tab.view.fit();
            } else {
                tab.view.reveal(tab.graph.bounds([&id]));
            }
            (tab.selection, tab.view.picked) = ([id].into(), None);
        }
    } else if !is_cancelled && !is_left {
        tab.view.palette = Some(Palette { is_new: false, ..palette });
    }
}

fn row(ui: &mut Ui, choice: &Choice, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::CLICK);
    if is_chosen {
        ui.painter().rect_filled(rect, 3, ui.visuals().selection.bg_fill);
    }
    ui.painter().circle_filled(rect.left_center() + vec2(10.0, 0.0), 3.0, choice.color);
    let inner = rect.with_min_x(rect.left() + 20.0).with_max_x(rect.right() - 10.0);
    widgets::text(ui.painter(), inner, Align2::LEFT_CENTER, &choice.name, theme::FONT, theme::TEXT);
    widgets::text(ui.painter(), inner, Align2::RIGHT_CENTER, &choice.note, theme::SMALL, theme::FAINT);
    widgets::name(response, WidgetType::Button, &choice.name)
}
