//! Cues and a mixer from the file that `patchcue build` writes.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue::graph::{Module, Plan, Planner, nearest};
use patchcue::{Archive, Error, Mixer, MixerModule, Needs, Settings};

use crate::prepare::{MIXER, call};
use crate::store::Store;

#[derive(Default)]
pub struct Built(Option<Archive>);

impl Built {
    pub fn needs(&self, name: &str, _: &Settings, _: &Store) -> Result<Needs, Error> {
        let mut needs = Needs::default();
        let mut add = |module: Module| needs.audio_files.extend(module.audio_files().map(str::to_owned));
        if name == MIXER {
            for path in self.mixer_module()?.effects() {
                add(self.module(path)?);
            }
        } else {
            add(self.cue_module(name)?);
        }
        Ok(needs)
    }

    pub fn cue(&self, name: &str, settings: &Settings, store: &Store) -> Result<Plan, Error> {
        Ok(Planner::new(&settings.registry, settings.rate)
            .with_input()
            .plan(self.cue_module(name)?, store)?)
    }

    pub fn mixer(&self, settings: &Settings, store: &Store) -> Result<Mixer, Error> {
        let module = self.mixer_module()?;
        let planner = Planner::new(&settings.registry, settings.rate).with_input();
        let mut effects = IndexMap::new();
        for path in module.effects() {
            effects.insert(path.to_owned(), Arc::new(planner.plan(self.module(path)?, store)?));
        }
        Ok(Mixer::new(settings, module, &effects)?)
    }

    fn cue_module(&self, name: &str) -> Result<Module, Error> {
        let archive = self.archive()?;
        let cues = archive.cues();
        let Some((_, path)) = cues.iter().find(|(cue, _)| cue == name) else {
            let all =
                cues.iter().map(|(cue, _)| cue.as_str()).chain(archive.recordings().map(|(cue, _)| cue));
            let near = nearest(name, all).map(str::to_owned);
            return Err(Error::Unknown { what: "cue", name: name.to_owned(), near });
        };
        self.module(path)
    }

    fn module(&self, path: &str) -> Result<Module, Error> {
        Ok(Module::from_bytes(self.file(path)?, path)?)
    }

    fn mixer_module(&self) -> Result<MixerModule, Error> {
        let path = self.archive()?.mixer().ok_or_else(|| Error::Invalid("the bank has no mixer".into()))?;
        Ok(MixerModule::from_bytes(self.file(path)?, path)?)
    }

    fn file(&self, path: &str) -> Result<&[u8], Error> {
        self.archive()?.file(path).ok_or_else(|| Error::Invalid(format!("the bank lacks `{path}`")))
    }

    fn archive(&self) -> Result<&Archive, Error> {
        self.0.as_ref().ok_or_else(|| Error::Invalid("no bank is open".into()))
    }
}

/// Takes what to call the file, and its packed part. Replies with each name in it, and with the ends of
/// its bytes if that is a recording.
#[unsafe(no_mangle)]
extern "C" fn open_bank() -> i32 {
    call(|load, exchange| {
        let archive = Archive::open(&exchange.text(), exchange.bytes())?;
        if archive.mixer().is_some() {
            exchange.reply(MIXER);
            exchange.reply_numbers(&[]);
        }
        for (name, _) in archive.cues() {
            exchange.reply(name);
            exchange.reply_numbers(&[]);
        }
        for (name, bytes) in archive.recordings() {
            exchange.reply(name);
            exchange.reply_numbers(&[bytes.start as f64, bytes.end as f64]);
        }
        load.source = Built(Some(archive));
        Ok(())
    })
}

/// Takes the path of an audio file in the bank. Replies with its bytes, for the decoder.
#[unsafe(no_mangle)]
extern "C" fn bank_file() -> i32 {
    call(|load, exchange| {
        let bytes = load.source.file(&exchange.text())?;
        exchange.reply_bytes(bytes.to_vec());
        Ok(())
    })
}
