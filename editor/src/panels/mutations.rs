//! A grid of variations of the patch, from higher to lower and from shorter to longer: click one to hear it,
//! and keep it if it is better.

use std::sync::Arc;

use egui::{Align2, Color32, Rangef, Rect, Sense, StrokeKind, Ui, WidgetType, vec2};
use patchcue_graph::{Document, Patch};
use patchcue_nodes::Field;
use patchcue_tools::Recording;
use patchcue_tools::edit::locks;
use patchcue_tools::edit::mutate::{self, Drift};

use crate::command::{Commands, EditorCommand};
use crate::host::SharedHost;
use crate::plot;
use crate::sound::trace::{self, Part};
use crate::sound::{self, Snapshot};
use crate::tab::{Tab, Trace};
use crate::theme;
use crate::widgets::{self, Number};
use crate::worker::Worker;

const COUNT: usize = 12;
const ATTEMPTS: u64 = 5;

pub struct Mutations {
    amount: f32,
    round: u64,
    asked: Option<GridRequest>,
    worker: Worker<(GridRequest, Vec<Mutant>)>,
    grid: Option<(GridRequest, Vec<Mutant>)>,
    heard: Option<usize>,
}

#[derive(Clone, PartialEq)]
struct GridRequest {
    tab: u64,
    revision: u64,
    amount: f32,
    round: u64,
}

struct Mutant {
    patch: Patch,
    /// On an axis of time that all of the grid shares.
    trace: Option<Trace>,
}

/// The grid has two columns, the shorter and the longer, and its rows fall in pitch.
fn drift(index: usize) -> Drift {
    let row = index / 2;
    let length = if row.is_multiple_of(2) { 1.0 } else { 0.5 };
    Drift {
        pitch: 1.0 - 2.0 * row as f32 / (COUNT / 2 - 1) as f32,
        length: if index.is_multiple_of(2) { -length } else { length },
    }
}

fn caption(Drift { pitch, length }: Drift) -> String {
    let length = if length < 0.0 { "shorter" } else { "longer" };
    match pitch {
        0.5.. => format!("higher, {length}"),
        ..-0.5 => format!("lower, {length}"),
        _ => length.into(),
    }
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
        let request =
            GridRequest { tab: tab.id, revision: tab.revision, amount: self.amount, round: self.round };
        self.update(ui.ctx(), tab, &request);

        let Some((made_from, grid)) = self.grid.as_ref().filter(|(made_from, _)| made_from.tab == tab.id)
        else {
            return;
        };
        let area = ui.available_rect_before_wrap();
        let columns = 2;
        let pitch =
            vec2((area.width() + 4.0) / columns as f32, (area.height() / (COUNT / columns) as f32).min(84.0));
        for (index, Mutant { patch: mutant, trace }) in grid.iter().enumerate() {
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
            let (top, below) = rect.shrink(3.0).split_top_bottom_at_y(rect.top() + 16.0);
            widgets::text(ui.painter(), top, Align2::LEFT_CENTER, &caption(drift(index)), 10.0, theme::MUTED);
            if let Some(trace) = trace {
                let (wave, spectrum) = below.split_top_bottom_at_fraction(0.3);
                plot::outline(
                    ui.painter(),
                    wave,
                    &trace.channels[0],
                    trace.channels[0].span(),
                    theme::ACCENT,
                );
                ui.painter().image(trace.spectrogram.id(), spectrum, plot::WHOLE_IMAGE, Color32::WHITE);
            }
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

    fn update(&mut self, ctx: &egui::Context, tab: &Tab, request: &GridRequest) {
        if self.asked.as_ref() != Some(request) {
            self.asked = Some(request.clone());
            let request = request.clone();
            let patch = tab.patch.clone();
            let catalog = tab.catalog.clone();
            let snapshot = Snapshot::edited(tab);
            let ctx = ctx.clone();
            self.worker.start(move || {
                let locks = locks::all(&patch, &catalog);
                let sketch = |patch: &Patch| {
                    sound::sketch(&Snapshot {
                        document: Document::Patch(Box::new(patch.clone())).into(),
                        ..snapshot.clone()
                    })
                };
                let peak = |sound: &Option<Recording>| {
                    sound.as_ref().map_or(0.0, |sound| plot::extremes(&sound.samples)[1])
                };
                let original = peak(&sketch(&patch));
                // A mutant that is much louder or softer, or that clips, is drawn again and nearer.
                let levels = original / 2.0..=(original * 2.0).min(original.max(1.0));
                let one = |index: usize| {
                    let draw = |attempt: u64| {
                        let seed = (request.round * COUNT as u64 + index as u64) * ATTEMPTS + attempt;
                        let amount = request.amount * 0.8_f32.powi(attempt as i32);
                        let mutant =
                            mutate::mutate_toward(&patch, &catalog, &locks, amount, seed, drift(index));
                        let sound = sketch(&mutant);
                        (mutant, sound)
                    };
                    let mut draws = (0..ATTEMPTS - 1).map(draw);
                    draws
                        .find(|(_, sound)| levels.contains(&peak(sound)))
                        .unwrap_or_else(|| draw(ATTEMPTS - 1))
                };
                let grid = pictured(&ctx, (0..COUNT).map(one).collect());
                (request, grid)
            });
        }
        if let Some(grid) = self.worker.take() {
            self.grid = Some(grid);
            self.heard = None;
        }
    }
}

fn pictured(ctx: &egui::Context, mutants: Vec<(Patch, Option<Recording>)>) -> Vec<Mutant> {
    // Faint tails all look alike, so the pictures end where the longest has fallen by 30 dB.
    let loud_frames = |sound: &Recording| {
        let least = 0.03 * plot::extremes(&sound.samples)[1];
        sound.samples.iter().rposition(|&sample| sample > least).unwrap_or(0) / sound.channels
    };
    let frames = mutants.iter().flat_map(|(_, sound)| sound).map(loud_frames).max().unwrap_or(0) * 5 / 4 + 1;
    let picture = |mut sound: Recording| {
        sound.samples.resize(frames * sound.channels, 0.0);
        let seconds = Rangef::new(0.0, sound.seconds() as f32);
        let part = Part::new(Arc::new(sound), seconds, trace::OCTAVES, [48, 48]);
        let floor = trace::floor([&part]);
        part.draw(ctx, floor)
    };
    mutants.into_iter().map(|(patch, sound)| Mutant { patch, trace: sound.map(picture) }).collect()
}
