//! A list of records in a picture, such as modes or bands: a handle for each, and adding and removing them.

use egui::{Color32, Pos2, Sense, Ui};
use patchcue_graph::Value;
use patchcue_tools::edit::{NodeInput, Slot, SlotStep, locks};

use super::Pad;

pub struct Record {
    pub kind: String,
    slot: Slot,
    inputs: Vec<NodeInput>,
}

pub struct RecordDrag {
    pub to: Pos2,
    /// It set off more across than up or down.
    pub is_sideways: bool,
}

impl Record {
    pub fn input(&self, name: &str) -> Option<&NodeInput> {
        self.inputs.iter().find(|input| input.field.name == name)
    }
}

impl Pad<'_> {
    pub fn records(&self, field: &str) -> Vec<Record> {
        /// A file may list more than any kind takes, or than can be drawn on each frame.
        const MOST: usize = 128;
        let list = Slot::new(self.id, field);
        let record = |index| {
            let slot = list.index(index);
            let Value::Item { kind, fields } = slot.get(self.patch)? else { return None };
            let inputs = fields.keys().filter_map(|name| self.input_at(&slot.key(name))).collect();
            Some(Record { kind: kind.clone(), slot, inputs })
        };
        (0..MOST).map_while(record).collect()
    }

    /// Where the picture was double-clicked. Ask before making the handles, which then lie on top.
    pub fn double_click(&self, ui: &Ui) -> Option<Pos2> {
        let surface = self.surface(ui);
        surface.interact_pointer_pos().filter(|_| surface.double_clicked())
    }

    pub fn surface(&self, ui: &Ui) -> egui::Response {
        self.name(ui.interact(self.rect, ui.id().with("surface"), Sense::CLICK), "picture")
    }

    pub fn add_record(&mut self, field: &str, record: Value) {
        self.commands.set(&format!("Add to {field}"), Slot::new(self.id, field).index(usize::MAX), record);
    }

    /// A handle whose tooltip has `readings`. A right click removes the record.
    pub fn record_handle(
        &mut self,
        ui: &Ui,
        record: &Record,
        label: &str,
        readings: &str,
        at: Pos2,
        color: Color32,
    ) -> Option<RecordDrag> {
        let response =
            self.grip(ui, label, at, color).on_hover_text(format!("{readings}. Right-click to remove it."));
        if response.secondary_clicked() {
            let slot = record.slot.clone();
            self.commands.edit(&format!("Remove {label}"), move |patch, catalog| {
                slot.set(patch, &catalog.registry, None);
                if let [SlotStep::Index(index)] = slot.steps[..] {
                    locks::follow_list(patch, &slot, |old| {
                        (old != index).then(|| old - usize::from(old > index))
                    });
                }
            });
        }
        let to = Self::dragged_to(&response)?;
        let travel = to - ui.input(|input| input.pointer.press_origin())?;
        let is_sideways = ui.data_mut(|data| {
            let kept = data.get_temp(response.id).filter(|_| !response.drag_started());
            let is_sideways = kept.unwrap_or(travel.x.abs() > travel.y.abs());
            data.insert_temp(response.id, is_sideways);
            is_sideways
        });
        Some(RecordDrag { to, is_sideways })
    }
}
