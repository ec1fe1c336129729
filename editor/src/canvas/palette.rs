//! The searchable list that adds a node, picks one of a node's inputs, or finds a node.

use egui::{Align2, Color32, Id, Key, Modifiers, Pos2, Sense, TextEdit, Ui, WidgetType, vec2};
use patchcue_graph::Patch;
use patchcue_nodes::{Kind, PortType};
use patchcue_tools::edit::{NodeCatalog, NodeInput, Outcome, layers, nodes, wires};

use super::View;
use crate::command::{Commands, EditorCommand};
use crate::diagram::{HEADER, PICTURE, WIDTH, pin_color, tidy};
use crate::tab::{Plug, Tab, modulation};
use crate::{search, theme, widgets, words};

const LFO_HERTZ: f32 = 4.0;
/// A longer list is cut, since all its rows are laid out on each frame.
const MOST_ROWS: usize = 200;

pub struct Palette {
    /// In the graph's units.
    at: Pos2,
    target: PaletteTarget,
    pub query: String,
    chosen: usize,
    is_new: bool,
}

/// What the choice is wired to.
#[derive(Clone)]
pub enum PaletteTarget {
    Canvas,
    /// A node that takes this wire.
    After(String),
    /// A node that feeds this input.
    Before(NodeInput),
    /// A node between this wire and this input.
    Within(String, NodeInput),
    /// No new node, but the input of this node that takes this wire.
    InputOf(String, String),
    /// No new node, but one that the patch has.
    Find,
}

struct PaletteRow {
    name: String,
    note: String,
    doc: &'static str,
    color: Color32,
    pick: PaletteItem,
}

#[derive(Clone)]
enum PaletteItem {
    Kind(&'static Kind),
    Input(Box<NodeInput>),
    Node(String),
}

impl Palette {
    pub fn new(at: Pos2, target: PaletteTarget) -> Self {
        Self { at, target, query: String::new(), chosen: 0, is_new: true }
    }

    fn choices(&self, tab: &Tab) -> Vec<PaletteRow> {
        let catalog = &tab.catalog;
        let carries = |wire: &str| wires::carries(&tab.resolved, wire);
        let choices = if let PaletteTarget::Find = self.target {
            Vec::from_iter(tab.patch.nodes.iter().map(|(id, node)| {
                let kind = catalog.kind(&tab.patch, id);
                let frame = layers::frame_of(&tab.patch, id)
                    .map(|frame| words::name_and_note(&tab.patch.frames[frame].text).0);
                PaletteRow {
                    name: id.clone(),
                    note: frame.map_or(node.kind.clone(), |frame| format!("{} in {frame}", node.kind)),
                    doc: kind.map_or("", |kind| kind.doc),
                    color: kind.map_or(theme::FAINT, |kind| theme::category(kind.category)),
                    pick: PaletteItem::Node(id.clone()),
                }
            }))
        } else if let PaletteTarget::InputOf(wire, id) = &self.target {
            let fitting = catalog.inputs(&tab.patch, id).into_iter().filter(|input| match carries(wire) {
                Some(port) => input.accepts(port),
                None => modulation::is_movable(input),
            });
            // A trigger is most likely meant for a trigger's input, and a parameter for its namesake.
            let mut fitting = Vec::from_iter(fitting);
            fitting.sort_by_key(|input| {
                (wire.strip_prefix('$') != Some(&input.label), input.port() != carries(wire))
            });
            Vec::from_iter(fitting.into_iter().map(|input| PaletteRow {
                name: words::title(&tab.patch, &input),
                note: input.field.unit.symbol().into(),
                doc: input.field.doc,
                color: pin_color(&input).unwrap_or(theme::FAINT),
                pick: PaletteItem::Input(Box::new(tab.as_dragged(&input))),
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
            let feeds = |kind: &Kind, input: &NodeInput| {
                kind.outputs.iter().any(|output| input.accepts(output.carries))
            };
            let fits = |kind: &&Kind| match &self.target {
                PaletteTarget::After(wire) => takes(kind, wire),
                PaletteTarget::Before(input) => feeds(kind, input),
                PaletteTarget::Within(wire, input) => takes(kind, wire) && feeds(kind, input),
                _ => true,
            };
            let mut kinds: Vec<_> = catalog.registry.iter().filter(fits).collect();
            let wants_processor = matches!(self.target, PaletteTarget::After(_) | PaletteTarget::Within(..));
            kinds.sort_by_key(|kind| (wants_processor && kind.through().is_none(), kind.category));
            Vec::from_iter(kinds.into_iter().map(|kind| PaletteRow {
                name: kind.name.into(),
                note: format!("{:?}", kind.category),
                doc: kind.doc,
                color: theme::category(kind.category),
                pick: PaletteItem::Kind(kind),
            }))
        };
        search::best_first(&self.query, choices, |choice| {
            let fields = if let PaletteItem::Kind(kind) = choice.pick { kind.fields } else { &[] };
            // An input is also found by its name in a file.
            let written =
                if let PaletteItem::Input(input) = &choice.pick { input.label.as_str() } else { "" };
            let settings = fields.iter().flat_map(|field| {
                if let patchcue_nodes::Form::Choice(names) = field.form { names } else { &[] }
            });
            (
                choice.name.clone(),
                format!(
                    "{written} {} {} {}",
                    choice.note,
                    Vec::from_iter(settings.copied()).join(" "),
                    choice.doc
                ),
            )
        })
    }

    /// Gives the id of the node to select.
    fn apply(
        &self,
        patch: &mut Patch,
        catalog: &NodeCatalog,
        pick: &PaletteItem,
        seen: Option<[f32; 2]>,
    ) -> Outcome<String> {
        let kind = match (pick, &self.target) {
            (PaletteItem::Input(input), PaletteTarget::InputOf(wire, id)) => {
                let how = if wire.starts_with('$') { Plug::Modulate } else { Plug::Fit };
                return modulation::plug(patch, catalog, wire, input, how, seen).map(|()| id.clone());
            }
            (PaletteItem::Node(id), _) => return Ok(id.clone()),
            (PaletteItem::Input(input), _) => return Ok(input.slot.node.clone()),
            (PaletteItem::Kind(kind), _) => kind,
        };
        let corner = self.at
            - match self.target {
                PaletteTarget::After(_) => vec2(0.0, HEADER + PICTURE + 12.0),
                PaletteTarget::Before(_) => vec2(WIDTH, HEADER / 2.0),
                _ => vec2(WIDTH / 2.0, HEADER / 2.0),
            };
        // Whoever asks for an LFO wants an oscillator that is slow.
        let is_lfo = kind.name == "Oscillator" && self.query.trim().eq_ignore_ascii_case("lfo");
        let id = nodes::add_named(
            patch,
            kind,
            &if is_lfo { "lfo".into() } else { kind.name.to_lowercase() },
            corner.into(),
        );
        if is_lfo {
            nodes::set_numbers(patch, catalog, &id, &[("frequency", LFO_HERTZ)]);
        }
        nodes::apply_named_setting(patch, catalog, &id, &self.query);
        // Half a loop is an error, unless it is wired to the other half here.
        let joins_a_loop = match &self.target {
            PaletteTarget::After(wire) => {
                wires::carries(&catalog.resolve(patch), wire) == Some(PortType::Loop)
            }
            PaletteTarget::Before(input) | PaletteTarget::Within(_, input) => {
                input.port() == Some(PortType::Loop)
            }
            _ => false,
        };
        let pair = if joins_a_loop { None } else { nodes::complete_loop(patch, catalog, &id) };
        let wired = pair.as_ref().map_or(&id, |[_, send]| send);
        self.wire(patch, catalog, wired)?;
        if let Some([back, _]) = &pair {
            patch.layout[back] = (corner + vec2(-WIDTH - 38.0, HEADER + PICTURE)).into();
        }
        for new in [wired].into_iter().chain(pair.as_ref().map(|[back, _]| back)) {
            tidy::make_room(patch, catalog, new);
        }
        Ok(id)
    }

    /// Joins a new node to the target.
    fn wire(&self, patch: &mut Patch, catalog: &NodeCatalog, id: &str) -> Outcome {
        match &self.target {
            PaletteTarget::After(wire) => {
                let entry = wires::carries(&catalog.resolve(patch), wire)
                    .and_then(|port| wires::main_input(patch, catalog, id, port));
                entry.map_or(Ok(()), |input| wires::connect(patch, catalog, wire, &input, false))
            }
            PaletteTarget::Before(input) => {
                let outputs = catalog.outputs(patch, id);
                let output = outputs.iter().position(|output| input.accepts(output.carries)).unwrap_or(0);
                modulation::plug(
                    patch,
                    catalog,
                    &wires::name(patch, catalog, id, output),
                    input,
                    Plug::Fit,
                    None,
                )
            }
            PaletteTarget::Within(wire, input) => wires::insert(patch, catalog, wire, input, id),
            _ => Ok(()),
        }
    }
}

pub fn show(ui: &Ui, tab: &Tab, commands: &mut Commands, view: &mut View) {
    let Some(mut palette) = view.palette.take() else { return };
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
    let is_entered = pressed(Key::Enter);
    let is_cancelled = pressed(Key::Escape);
    let mut picked = None;
    let area = egui::Area::new(Id::new("palette")).order(egui::Order::Foreground).fade_in(false);
    let area = area.fixed_pos(view.to_screen() * palette.at).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(240.0);
            let hint = match palette.target {
                PaletteTarget::InputOf(..) => "Connect to",
                PaletteTarget::Find => "Find a node",
                _ => "Add a node",
            };
            let edit = TextEdit::singleline(&mut palette.query).hint_text(hint).desired_width(f32::INFINITY);
            let mut output = edit.show(ui);
            if palette.is_new {
                output.state.cursor.set_char_range(Some(egui::text::CCursorRange::one(output.galley.end())));
                output.state.store(ui.ctx(), output.response.id);
            }
            if !output.response.has_focus() {
                output.response.request_focus();
            }
            let mut choices = palette.choices(tab);
            choices.truncate(MOST_ROWS);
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
    if let Some(PaletteItem::Node(id)) = picked {
        commands.select([id.clone()]);
        commands.push(EditorCommand::LookAt(id));
    } else if let Some(pick) = picked {
        let seen = if let PaletteTarget::InputOf(wire, _) = &palette.target { tab.seen(wire) } else { None };
        let label = if matches!(pick, PaletteItem::Kind(_)) { "Add a node" } else { "Connect" };
        // What follows a node in a wire may be pushed along.
        let fits_again = view.is_fitted && matches!(palette.target, PaletteTarget::Within(..));
        commands.change_then(move |tab| {
            let id = tab.arrange(label, |patch, catalog| palette.apply(patch, catalog, &pick, seen))?;
            tab.select([id.clone()]);
            Some(if fits_again { EditorCommand::Fit } else { EditorCommand::Reveal(id) })
        });
    } else if !is_cancelled && !is_left {
        view.palette = Some(Palette { is_new: false, ..palette });
    }
}

fn row(ui: &mut Ui, choice: &PaletteRow, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::CLICK);
    if is_chosen {
        ui.painter().rect_filled(rect, 3, ui.visuals().selection.bg_fill);
    }
    ui.painter().circle_filled(rect.left_center() + vec2(10.0, 0.0), 3.0, choice.color);
    let inner = rect.with_min_x(rect.left() + 20.0).with_max_x(rect.right() - 10.0);
    let name =
        widgets::text(ui.painter(), inner, Align2::LEFT_CENTER, &choice.name, theme::FONT, theme::TEXT);
    widgets::text(
        ui.painter(),
        inner.with_min_x(name.right() + 6.0),
        Align2::RIGHT_CENTER,
        &choice.note,
        theme::SMALL,
        theme::FAINT,
    );
    widgets::name(response, WidgetType::Button, &choice.name)
}
