//! The game's audio.

use std::path::Path;

use egui::{Pos2, Vec2};
use patchcue::{Audio, Error, Event, Grid, Handle, Pose, Sound, Tempo};

use crate::studio::{BEATS_IN_A_BAR, DEPTHS, LINES, MEADOW, PROGRAMME, Song};
use crate::world::{FIRE, GUIDE, Happening, RADIO, Source, World};

/// Seconds between the guide's lines.
const BREATH: f64 = 1.0;

pub struct Sounds {
    pub audio: Audio,
    pub music: Handle,
    is_music_deep: bool,
    radio: Handle,
    fire: Handle,
    guide: Handle,
    /// Which of `LINES` the guide is at.
    line: usize,
}

impl Sounds {
    /// The game's own bank comes last, so that its mixer replaces the library's.
    pub fn new(audio: Audio, world: &World, banks: [&Path; 3]) -> Result<Self, Error> {
        for bank in banks {
            audio.load(bank)?;
        }
        audio.jump_listener(pose_of(world));
        let radio = audio.sound("speaker/radio").input(PROGRAMME.cue).looping();
        Ok(Self {
            music: song(&audio, &MEADOW).play()?,
            is_music_deep: false,
            radio: place(radio, &RADIO, world).play()?,
            fire: place(audio.sound("ambience/fire").gain(1.5), &FIRE, world).play()?,
            guide: speak(&audio, 0, world)?,
            line: 0,
            audio,
        })
    }

    /// Each source in the world, with what it is playing.
    pub fn sources(&self) -> [(&'static Source, &Handle); 3] {
        [(&RADIO, &self.radio), (&GUIDE, &self.guide), (&FIRE, &self.fire)]
    }

    /// The guide's words, while they can be heard.
    pub fn subtitle(&self) -> Option<&'static str> {
        self.guide.why_unheard().is_none().then_some(LINES[self.line].1)
    }

    /// Call it on every frame.
    pub fn follow(&mut self, world: &World, happenings: &[Happening]) -> Result<(), Error> {
        self.audio.set_listener(pose_of(world));
        for (source, voice) in self.sources() {
            voice.set_occlusion(world.occlusion(source.place));
        }
        self.audio.blend("cave", world.cave_depth())?;
        self.audio.blend("paused", f32::from(world.is_paused))?;
        self.audio.bus("talk")?.set_paused(world.is_paused);
        self.follow_dialogue(world)?;
        self.follow_music(world)?;

        let surface = if world.cave_depth() > 0.0 { "stone" } else { "grass" };
        for happening in happenings {
            match happening {
                Happening::Stepped => self.audio.sound("footstep/any").set("surface", surface).play()?,
                Happening::Clapped => self.audio.play("clap")?,
                Happening::FoundGem => self.audio.sound("stinger").on(Grid::Beat).play()?,
            };
        }
        Ok(())
    }

    fn follow_dialogue(&mut self, world: &World) -> Result<(), Error> {
        for event in self.audio.events() {
            if matches!(event, Event::Ended { voice, .. } if voice == self.guide.id()) {
                self.line = (self.line + 1) % LINES.len();
                self.guide = speak(&self.audio, self.line, world)?;
            }
        }
        Ok(())
    }

    fn follow_music(&mut self, world: &World) -> Result<(), Error> {
        // The two thresholds differ, so that standing at one of them does not flip the song to and fro.
        let is_deep = world.cave_depth() > if self.is_music_deep { 0.0 } else { 0.8 };
        if is_deep != self.is_music_deep {
            let next = song(&self.audio, if is_deep { &DEPTHS } else { &MEADOW });
            self.music = next.on(Grid::Bar).crossfade_from(&self.music, 2.0).play()?;
            self.is_music_deep = is_deep;
        }
        Ok(())
    }
}

fn song<'a>(audio: &'a Audio, song: &Song) -> Sound<'a> {
    audio.sound(song.cue).looping().tempo(Tempo::new(song.bpm, BEATS_IN_A_BAR))
}

fn speak(audio: &Audio, line: usize, world: &World) -> Result<Handle, Error> {
    let sound = audio.sound("speaker/guide").input(LINES[line].0).at(audio.now() + BREATH);
    place(sound, &GUIDE, world).play()
}

fn place<'a>(sound: Sound<'a>, source: &Source, world: &World) -> Sound<'a> {
    let sound = sound.position(position_of(source.place)).occlusion(world.occlusion(source.place));
    match source.facing {
        Some(facing) => sound.facing(direction_of(facing)),
        None => sound,
    }
}

fn pose_of(world: &World) -> Pose {
    let forward = Vec2::angled(world.heading);
    Pose {
        position: position_of(world.walker),
        right: direction_of(-forward.rot90()),
        forward: direction_of(forward),
        up: [0.0, 1.0, 0.0],
    }
}

fn position_of(place: Pos2) -> [f32; 3] {
    direction_of(place.to_vec2())
}

/// The map lies flat, and height is the second axis.
fn direction_of(on_map: Vec2) -> [f32; 3] {
    [on_map.x, 0.0, on_map.y]
}
