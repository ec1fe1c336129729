use indexmap::IndexMap;

use super::{Command, Request};
use crate::link::When;
use crate::{Audio, Change, Cue, Ending, Error, Grid, Handle, Sound, State};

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
        let when = command.grid().map_or(Ok(when), |grid| self.audio.on_grid(when.frame(), grid))?;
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
            Request::Mix(change) => self.audio.change_mix(when, change),
        }
    }

    /// The error that [`run`](Self::run) would give for the command's names, with nothing done. For a
    /// change to a voice, `playing` is the cue of that voice.
    pub fn check(&self, command: &Command, playing: Option<&str>) -> Result<(), Error> {
        command.grid().map(Grid::checked).transpose()?;
        let check = |change: Change| match playing {
            Some(cue) => self.audio.voice_op(change, &self.cue(cue)?.version()?.plan).map(drop),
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

    /// The id of the play that an [`Event`](crate::Event) names, until that is taken as ended.
    pub fn id_of(&self, voice: u64) -> Option<&str> {
        self.voices.iter().find(|(_, handle)| handle.id() == voice).map(|(id, _)| id.as_str())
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
        let Command::Play {
            patch,
            params,
            gain,
            pan,
            pitch,
            position,
            velocity,
            bus,
            seed,
            facing,
            occlusion,
            sends,
            input,
            from,
            looping,
            fade_in,
            replaces,
            tempo,
            ..
        } = command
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
        if let Some(direction) = facing {
            sound = sound.facing(direction.0);
        }
        if let Some(amount) = occlusion {
            sound = sound.occlusion(*amount);
        }
        for (bus, gain) in sends.iter().flat_map(|sends| &sends.0) {
            sound = sound.send(bus, *gain);
        }
        if let Some(recording) = input {
            sound = sound.input(self.cue(recording)?);
        }
        if let Some(seconds) = from {
            sound = sound.from(*seconds);
        }
        if *looping == Some(true) {
            sound = sound.looping();
        }
        if let Some(seconds) = fade_in {
            sound = sound.fade_in(*seconds);
        }
        if let Some(old) = replaces.as_ref().and_then(|id| self.voice(id)) {
            sound = sound.crossfade_from(old, fade_in.unwrap_or(0.0));
        }
        if let Some(tempo) = tempo {
            sound = sound.tempo(**tempo);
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
