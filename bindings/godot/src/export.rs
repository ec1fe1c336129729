//! Puts the files that a patch names into an export.

use std::collections::HashSet;

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use crate::patch::Patch;
use crate::{files, stream};

#[derive(GodotClass)]
#[class(base = EditorExportPlugin, init, tool, internal)]
pub struct PatchcueExporter {
    added: HashSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for PatchcueExporter {
    fn get_name(&self) -> GString {
        "Patchcue".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        self.added.clear();
    }

    fn export_file(&mut self, path: GString, class: GString, _features: PackedStringArray) {
        if class != stream::CLASS {
            return;
        }
        let path = path.to_string();
        let named = match Patch::load(&path) {
            Ok(patch) => patch.files(),
            Err(report) => return godot_error!("{report}"),
        };
        for file in named.into_iter().filter(|file| *file != path) {
            if self.added.insert(file.clone()) {
                let bytes = FileAccess::get_file_as_bytes(&file);
                self.base_mut().add_file(&format!("{file}{}", files::EXPORTED_SUFFIX), &bytes, false);
            }
        }
    }

    // Godot's interface demands these three, and calls them only for a plugin that asks to customise.

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }
}
