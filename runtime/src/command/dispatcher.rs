use indexmap::IndexMap;

use super::{Command, Request};
use crate::link::When;
use crate::{Audio, Change, Cue, Ending, Error, Handle, Sound, State};

/// Carries out [`Command`]s, and keeps the latest play of each id.
pub struct Dispatcher {
    audio: Audio,
    /// Cues that the commands know by other names than their own.
    pub(crate) aliases: IndexMap<String, Cue>,
    voices: IndexMap<String, Handle>,
}

impl Dispatcher {
    /// One for the cues that are loaded in `audio`.
    pub fn new(audio: Audio) -> Self {
        Self { audio, aliases: IndexMap::new(), voices: IndexMap::new() }
    }

    /// What it makes its calls on.
    pub fn audio(&self) -> &Audio {
        &self.audio
    }

    /// Makes the call. One for an id that is not playing does nothing.
    pub fn run(&mut self, command: &Command) -> Result<(), Error> {
        let when = command.at().map_or(When::Now, |time| When::Scheduled(self.audio.frame(time)));
        self.run_as(command, when, None)
    }

    /// As [`run`](Self::run), at another time. A play that has no seed starts from `seed`.
    pub(crate) fn run_as(&mut self, command: &Command, when: When, seed: Option<u64>) -> Result<(), Error> {
        let change = |id, change: Change| self.voice(id).map_or(Ok(()), |voice| voice.change(when, change));
        match command.request() {
            Request::Play => {
                let voice = self.sound(command)?.starting(when, seed).play()?;
                self.voices.extend(command.id().map(|id| (id.to_owned(), voice)));
                Ok(())
            }
            Request::Voice(id, asked) => change(id, asked),
            Request::Preset { id, patch, seconds } => change(id, Change::Preset(&self.cue(patch)?, seconds)),
            Request::Mix(change) => self.audio.change_mix(when.frame(), change),
        }
    }

    /// The error that [`run`](Self::run) would give for the command's names, with nothing done. For a
    /// change to a voice, `playing` is the cue of that voice.
    pub fn check(&self, command: &Command, playing: Option<&str>) -> Result<(), Error> {
        let check = |change: Change| match playing {
            Some(cue) => change.op(&self.cue(cue)?.version()?.plan).map(drop),
            None => Ok(()),
        };
        match command.request() {
            Request::Play => self.sound(command)?.check(),
            Request::Voice(_, change) => check(change),
            Request::Preset { patch, seconds, .. } => check(Change::Preset(&self.cue(patch)?, seconds)),
            Request::Mix(change) => self.audio.check_mix(change),
        }
    }

    /// The latest play of an id, until it is [taken as ended](Self::take_ended).
    pub fn voice(&self, id: &str) -> Option<&Handle> {
        self.voices.get(id)
    }

    /// Forgets the plays that have ended, and gives the id of each and how it did.
    pub fn take_ended(&mut self) -> impl Iterator<Item = (String, Ending)> {
        self.voices.extract_if(.., |_, voice| voice.has_ended()).filter_map(|(id, voice)| {
            match voice.state() {
                State::Ended(ending) => Some((id, ending)),
                _ => None,
            }
        })
    }

    fn cue(&self, name: &str) -> Result<Cue, Error> {
        self.aliases.get(name).cloned().map_or_else(|| self.audio.cue(name), Ok)
    }

    fn sound(&self, command: &Command) -> Result<Sound<'_>, Error> {
        let Command::Play { patch, params, gain, pan, pitch, position, velocity, bus, seed, .. } = command
        else {
            return Err(Error::Invalid("it is not a play".into()));
        };
        let mut sound = self.audio.sound(self.cue(patch)?);
        sound = sound.gain(gain.unwrap_or(1.0)).pan(pan.unwrap_or(0.0)).pitch(pitch.unwrap_or(0.0));
        if let Some(position) = position {
            sound = sound.position(position.0);
        }
        if let Some(velocity) = velocity {
            sound = sound.velocity(velocity.0);
        }
        if let Some(bus) = bus {
            sound = sound.bus(bus);
        }
        if let Some(seed) = seed {
            sound = sound.seed(*seed);
        }
        for (name, value) in params.iter().flat_map(|params| &params.0) {
            sound = sound.set(name, value);
        }
        Ok(sound)
    }
}

impl std::fmt::Debug for Dispatcher {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Dispatcher").field("voices", &self.voices.len()).finish_non_exhaustive()
    }
}
