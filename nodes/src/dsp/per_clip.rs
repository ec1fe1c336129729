use crate::prelude::*;

/// What a kind has made, at load, of each clip that can reach one of its fields.
pub struct PerClip<T> {
    clips: Clips,
    /// By entry. A morph has none.
    made: Vec<Option<T>>,
}

impl<T> PerClip<T> {
    pub fn new(clips: Clips, mut make: impl FnMut(&Clip) -> Result<T, Problem>) -> Result<Self, Problem> {
        let mut made = Vec::new();
        for entry in 0..clips.entries.len() {
            made.push(clips.get(entry).map(&mut make).transpose()?);
        }
        Ok(Self { clips, made })
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.made.iter().flatten()
    }

    /// That of the play's clip. `entry` keeps what a morph has picked, for as long as there is such a clip.
    #[inline(always)]
    pub fn pick(&self, entry: &mut Option<usize>, io: &Io) -> Option<&T> {
        let kept = entry.filter(|&entry| self.clips.get(entry).is_some());
        self.made[*entry.insert(kept.unwrap_or_else(|| self.clips.pick(0, io, 0, io.random())))].as_ref()
    }
}
