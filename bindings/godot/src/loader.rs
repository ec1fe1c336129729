use std::cell::Cell;

use godot::classes::{ClassDb, IResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use patchcue::Bank;

use crate::bank::{self, PatchcueBank};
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

/// Lets `load` open a `.ron` patch or preset, or a `.cues` bank.
#[derive(GodotClass)]
#[class(base = ResourceFormatLoader, init, tool, internal)]
struct PatchcueLoader;

#[godot_api]
impl IResourceFormatLoader for PatchcueLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["ron", Bank::BUILT_EXTENSION].map(GString::from).into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        let classes = ClassDb::singleton();
        classes.class_exists(&class)
            && [stream::CLASS, bank::CLASS].iter().any(|ours| classes.is_parent_class(*ours, &class))
    }

    fn get_resource_type(&self, path: GString) -> GString {
        let path = path.to_string();
        if bank::is_bank(&path) {
            bank::CLASS.into()
        } else if path.to_lowercase().ends_with(".ron") && files::is_cue(&path) {
            stream::CLASS.into()
        } else {
            GString::new()
        }
    }

    fn load(&self, path: GString, _original: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        let path = path.to_string();
        let resource = if bank::is_bank(&path) {
            PatchcueBank::load(&path).map(|bank| bank.to_variant())
        } else {
            Patch::load(&path).map(|patch| AudioStreamPatchcue::of(patch).to_variant())
        };
        resource.unwrap_or_else(|report| {
            godot_error!("{report}");
            Error::ERR_PARSE_ERROR.to_variant()
        })
    }
}
