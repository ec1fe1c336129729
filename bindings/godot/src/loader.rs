use std::cell::Cell;

use godot::classes::{ClassDb, IResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use crate::files;
use crate::patch::Patch;
use crate::stream::{self, AudioStreamPatchcue};

thread_local! {
    static REGISTERED: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

pub fn register() {
    let loader = PatchcueLoader::new_gd();
    REGISTERED.set(Some(loader.instance_id()));
    ResourceLoader::singleton().add_resource_format_loader(&loader);
}

pub fn unregister() {
    if let Some(loader) = REGISTERED.take().and_then(|id| Gd::<PatchcueLoader>::try_from_instance_id(id).ok())
    {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

/// Lets `load` open a `.ron` patch or preset.
#[derive(GodotClass)]
#[class(base = ResourceFormatLoader, init, tool, internal)]
struct PatchcueLoader;

#[godot_api]
impl IResourceFormatLoader for PatchcueLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from("ron")].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        let classes = ClassDb::singleton();
        classes.class_exists(&class) && classes.is_parent_class(stream::CLASS, &class)
    }

    fn get_resource_type(&self, path: GString) -> GString {
        let path = path.to_string();
        if path.to_lowercase().ends_with(".ron") && files::is_cue(&path) {
            stream::CLASS.into()
        } else {
            GString::new()
        }
    }

    fn load(&self, path: GString, _original: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        match Patch::load(&path.to_string()) {
            Ok(patch) => AudioStreamPatchcue::of(patch).to_variant(),
            Err(report) => {
                godot_error!("{report}");
                Error::ERR_PARSE_ERROR.to_variant()
            }
        }
    }
}
