//! A grid of random neighbours of the patch: click one to hear it, and keep it if it is better.

use std::collections::HashSet;

use egui::{Rect, Sense, StrokeKind, Ui, WidgetType, vec2};
use patchcue_graph::{Document, Patch};
use patchcue_nodes::Field;
use patchcue_tools::edit::{Slot, mutate};

use crate::command::{Commands, EditorCommand};
use crate::host::SharedHost;
use crate::plot::{self, Outline};
use crate::sound::{self, Snapshot};
use crate::tab::Tab;
use crate::theme;
use crate::widgets::{self, Number};
use crate::worker::Worker;

const COUNT: usize = 12;
const ATTEMPTS: u64 = 5;

pub struct Mutations {
    amount: f32,
    round: u64,
    asked: Option<GridRequest>,
    worker: Worker<(GridRequest, Vec<(Patch, Outline)>)>,
    grid: Option<(GridRequest, Vec<(Patch, Outline)>)>,
    heard: Option<usize>,
}

#[derive(Clone, PartialEq)]
struct GridRequest {
    tab: u64,
    revision: u64,
    amount: f32,
    round: u64,
    locks: HashSet<Slot>,
}

impl Mutations {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self { amount: 0.35, round: 0, asked: None, worker: Worker::new(ctx, host), grid: None, heard: None }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn shuffle(&mut self) {
        self.round += 1;
    }

    pub fn show(&mut self, ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
        if tab.preset().is_some() {
            return widgets::hint(ui, "Open the preset's parent to mutate it.");
        }
        ui.horizontal(|ui| {
            let (id, rect) = ui.allocate_space(vec2(ui.available_width() - 68.0, theme::ROW));
            let field = Field::fraction("amount", 0.35).doc("How far the values move.");
            self.amount =
                Number::new(id, "Mutation amount", &field).edit(ui, rect, self.amount).unwrap_or(self.amount);
            self.round += u64::from(ui.button("Shuffle").clicked());
        });
        widgets::hint(ui, "Click to hear. Lock values in the inspector to leave them be.");
        let request = GridRequest {
            tab: tab.id,
            revision: tab.revision,
            amount: self.amount,
            round: self.round,
            locks: tab.locks.clone(),
        };
        self.update(tab, &request);

        let Some((made_from, grid)) = self.grid.as_ref().filter(|(made_from, _)| made_from.tab == tab.id)
        else {
            return;
        };
        let area = ui.available_rect_before_wrap();
        let columns = if ui.available_width() > 260.0 { 3 } else { 2 };
        let pitch =
            vec2((area.width() + 4.0) / columns as f32, (area.height() / (COUNT / columns) as f32).min(84.0));
        for (index, (mutant, outline)) in grid.iter().enumerate() {
            let rect = Rect::from_min_size(
                area.min + pitch * vec2((index % columns) as f32, (index / columns) as f32),
                pitch - vec2(4.0, 4.0),
            );
            let response = widgets::name(
                ui.allocate_rect(rect, Sense::CLICK),
                WidgetType::Button,
                &format!("Mutation {}", index + 1),
            );
            let is_heard = self.heard == Some(index);
            let edge = if is_heard {
                theme::ACCENT
            } else if response.contains_pointer() {
                theme::FAINT
            } else {
                theme::WELL
            };
            ui.painter().rect(rect, 4, theme::WELL, (1.0, edge), StrokeKind::Inside);
            plot::outline(
                ui.painter(),
                rect.shrink(6.0),
                outline,
                outline.span(),
                theme::ACCENT.gamma_multiply(if is_heard { 0.9 } else { 0.6 }),
            );
            if response.clicked() {
                self.heard = Some(index);
                commands.push(EditorCommand::PreviewMutation(Box::new(mutant.clone())));
            }
            // One made before the last edit would undo that edit.
            let button = Rect::from_min_max(rect.max - vec2(44.0, 20.0), rect.max - vec2(3.0, 3.0));
            if made_from.revision == tab.revision
                && (is_heard || response.contains_pointer())
                && widgets::chip(
                    ui,
                    response.id.with("keep"),
                    button,
                    1.0,
                    &format!("Keep mutation {}", index + 1),
                    "Keep",
                    theme::TEXT,
                )
                .clicked()
            {
                let mutant = mutant.clone();
                commands.edit("Keep a mutation", move |patch, _| {
                    patch.nodes = mutant.nodes;
                    patch.output = mutant.output;
                });
                self.round += 1;
            }
        }
    }

    fn update(&mut self, tab: &Tab, request: &GridRequest) {
        if self.asked.as_ref() != Some(request) {
            self.asked = Some(request.clone());
            let request = request.clone();
            let patch = tab.patch.clone();
            let catalog = tab.catalog.clone();
            let snapshot = Snapshot::edited(tab);
            self.worker.start(move || {
                let sketch = |patch: &Patch| {
                    sound::sketch(&Snapshot {
                        document: Document::Patch(Box::new(patch.clone())).into(),
                        ..snapshot.clone()
                    })
                };
                let peak = |outline: &Outline| outline.span().max.max(-outline.span().min);
                let original = peak(&sketch(&patch));
                // A mutant that is much louder or softer, or that clips, is drawn again and nearer.
                let levels = original / 2.0..=(original * 2.0).min(original.max(1.0));
                let one = |index: u64| {
                    let draw = |attempt: u64| {
                        let seed = (request.round * COUNT as u64 + index) * ATTEMPTS + attempt;
                        let amount = request.amount * 0.8_f32.powi(attempt as i32);
                        let mutant = mutate::mutate(&patch, &catalog, &request.locks, amount, seed);
                        let outline = sketch(&mutant);
                        (mutant, outline)
                    };
                    let mut draws = (0..ATTEMPTS - 1).map(draw);
                    draws
                        .find(|(_, outline)| levels.contains(&peak(outline)))
                        .unwrap_or_else(|| draw(ATTEMPTS - 1))
                };
                let grid = (0..COUNT as u64).map(one).collect();
                (request, grid)
            });
        }
        if let Some(grid) = self.worker.take() {
            self.grid = Some(grid);
            self.heard = None;
        }
    }
}
