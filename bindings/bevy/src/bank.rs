use std::collections::BTreeMap;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, Handle, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use patchcue::{Bank, Settings};

use crate::Patch;
use crate::asset::{Content, cue_name};

/// The label of a bank's mixer. No cue has it, since a cue's name has no `.ron`.
const MIXER_LABEL: &str = "mixer.ron";

/// A `.cues` file that `patchcue build` wrote. While you hold it, its cues are loaded and its mixer is the mixer.
///
/// Each cue is a [`Patch`] with a label, as in `sounds.cues#pickup/heal`. Its name in
/// [`Patchcue`](crate::Patchcue) is `sounds/pickup/heal`, as if the bank were a folder.
#[derive(Asset, TypePath, Debug)]
pub struct PatchBank {
    cues: BTreeMap<String, Handle<Patch>>,
    _mixer: Option<Handle<Patch>>,
}

impl PatchBank {
    /// A cue, by its path in the built folder without its extension.
    pub fn get(&self, cue: &str) -> Option<Handle<Patch>> {
        self.cues.get(cue).cloned()
    }

    /// The names that [`get`](Self::get) takes, in order.
    pub fn cues(&self) -> impl Iterator<Item = &str> {
        self.cues.keys().map(String::as_str)
    }
}

#[derive(TypePath)]
pub(crate) struct BankLoader {
    settings: Settings,
}

impl BankLoader {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl AssetLoader for BankLoader {
    type Asset = PatchBank;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<PatchBank, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let plans = Bank::built(&context.path().to_string(), bytes).plans(&self.settings)?;

        let folder = format!("{}/", cue_name(context.path()));
        let mut add = |label: &str, content| {
            context.add_labeled_asset(label.to_owned(), Patch { name: format!("{folder}{label}"), content })
        };
        let mixer = plans.mixer.map(|mixer| add(MIXER_LABEL, Content::Mixer(mixer.for_cues_under(&folder))));
        let patches = plans.cues.into_iter().map(|(name, plan)| (name, Content::Cue(plan)));
        let recordings = plans.recordings.into_iter().map(|(name, file)| (name, Content::Recording(file)));
        let cues = patches.chain(recordings).map(|(name, content)| {
            let handle = add(&name, content);
            (name, handle)
        });
        Ok(PatchBank { cues: cues.collect(), _mixer: mixer })
    }

    fn extensions(&self) -> &[&str] {
        &[Bank::BUILT_EXTENSION]
    }
}
