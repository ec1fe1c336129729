//! What the addon adds to Godot's editor.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::export::PatchcueExporter;
use crate::inspector::PatchcueInspector;

#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct PatchcueEditorPlugin {
    exporter: Option<Gd<PatchcueExporter>>,
    inspector: Option<Gd<PatchcueInspector>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for PatchcueEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = PatchcueExporter::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        let inspector = PatchcueInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}
