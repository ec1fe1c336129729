use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Io, Port};
use crate::dsp::{Octaves, Random, Seam};

/// Runs of numbers that a kernel has worked out from a clip, such as its spectra.
pub type ClipTable = Arc<Vec<Vec<f32>>>;

/// A finite piece of mono or stereo audio.
#[derive(Debug)]
pub struct Clip {
    rate: f32,
    channels: Vec<Octaves>,
    loop_frames: Option<Range<usize>>,
    /// One for each channel, if it has a loop.
    seams: Vec<Seam>,
    /// By name. Only loading looks here.
    tables: Mutex<Vec<(String, ClipTable)>>,
}

impl Clip {
    /// A clip of one or two channels of the same length. An empty one is a frame of silence.
    pub fn new(rate: f32, left: &[f32], right: Option<&[f32]>) -> Self {
        let channels = [Some(left), right].into_iter().flatten().map(Octaves::new).collect();
        Self { rate, channels, loop_frames: None, seams: Vec::new(), tables: Mutex::default() }
    }

    /// Gives it the frames that repeat when it loops; those before them play once. The range is cut
    /// to the clip's length, and an empty one is no loop.
    pub fn with_loop(self, frames: Range<usize>) -> Self {
        let frames = frames.start..frames.end.min(self.frames());
        if frames.is_empty() {
            return Self { loop_frames: None, seams: Vec::new(), ..self };
        }
        let seams =
            self.channels.iter().map(|channel| Seam::new(channel.samples(), frames.clone())).collect();
        Self { loop_frames: Some(frames), seams, ..self }
    }

    /// The frames that repeat when it loops, if it has loop points of its own.
    pub fn loop_frames(&self) -> Option<Range<usize>> {
        self.loop_frames.clone()
    }

    /// A channel around the end of its loop, which it must have.
    #[inline(always)]
    pub(crate) fn seam(&self, channel: usize) -> &Seam {
        &self.seams[channel]
    }

    /// All its samples, filtered copies included, to be carried to where there is no time to make them.
    /// A part is empty if the clip has had no use for that copy.
    pub fn parts(&self) -> impl Iterator<Item = &[f32]> {
        self.channels.iter().flat_map(Octaves::parts).chain(self.seams.iter().flat_map(Seam::levels))
    }

    /// The clip that has these [`parts`](Self::parts) and [`loop_frames`](Self::loop_frames), if any could.
    pub fn from_parts(
        rate: f32,
        channel_count: usize,
        loop_frames: Option<Range<usize>>,
        parts: Vec<Vec<f32>>,
    ) -> Option<Self> {
        let mut parts = parts.into_iter();
        let mut clip =
            Self { rate, channels: Vec::new(), loop_frames, seams: Vec::new(), tables: Mutex::default() };
        for _ in 0..channel_count {
            clip.channels.push(Octaves::from_parts(&mut parts)?);
        }
        let frames = clip.channels.first()?.samples().len();
        if let Some(repeated) = &clip.loop_frames {
            if repeated.is_empty() || repeated.end > frames {
                return None;
            }
            for _ in 0..channel_count {
                clip.seams.push(Seam::from_levels(&mut parts)?);
            }
        }
        let is_even = clip.channels.iter().all(|channel| channel.samples().len() == frames);
        (channel_count <= 2 && is_even && parts.len() == 0).then_some(clip)
    }

    /// Its table of this name, which is made unless it has one. The name must say all else that the table depends on.
    ///
    /// Kernels that ask for the same one share it. On the web it is made in a worker, and not on the audio thread.
    pub fn table(&self, name: String, make: &dyn Fn() -> Vec<Vec<f32>>) -> ClipTable {
        if let Some((_, table)) = self.locked_tables().iter().find(|(known, _)| *known == name) {
            return table.clone();
        }
        // Or each edit of a setting would leave one behind.
        self.locked_tables().retain(|(_, table)| Arc::strong_count(table) > 1);
        let table = ClipTable::new(make());
        self.add_table(name, table.clone());
        table
    }

    /// Its tables by name, to be carried with its [`parts`](Self::parts).
    pub fn tables(&self) -> Vec<(String, ClipTable)> {
        self.locked_tables().clone()
    }

    /// Gives it one of the [`tables`](Self::tables) of a clip with the same samples.
    pub fn add_table(&self, name: String, table: ClipTable) {
        self.locked_tables().push((name, table));
    }

    fn locked_tables(&self) -> MutexGuard<'_, Vec<(String, ClipTable)>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The memory that a clip of this many samples takes, near enough to refuse one in advance.
    pub const fn bytes_for(samples: usize) -> usize {
        Octaves::bytes_for(samples)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        Self::bytes_for(self.frames() * self.channels.len())
    }

    /// Frames a second at its true pitch.
    #[inline(always)]
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// Its length.
    #[inline(always)]
    pub fn frames(&self) -> usize {
        self.channels[0].samples().len()
    }

    /// Its one or two channels.
    #[inline(always)]
    pub fn channels(&self) -> &[Octaves] {
        &self.channels
    }
}

/// The clips that reach one field, and the morphs that choose among them.
#[derive(Clone, Debug, Default)]
pub struct Clips {
    /// Every clip and morph, each once.
    pub entries: Vec<ClipEntry>,
    /// The entry at the end of each of the field's wires.
    pub wires: Vec<usize>,
}

/// A clip, or a choice among others.
#[derive(Clone, Debug)]
pub enum ClipEntry {
    /// Audio.
    Clip(Arc<Clip>),
    /// A choice that is made afresh for each use.
    Morph {
        /// From 0 for the first source to 1 for the last.
        amount: Port,
        /// At least one entry.
        sources: Vec<usize>,
    },
}

impl Clips {
    /// Follows `wire` through its morphs, as they stand on `frame`, to the entry of a clip.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn pick(&self, wire: usize, io: &Io, frame: usize, random: Random) -> usize {
        let mut entry = self.wires[wire];
        let mut depth = 0;
        while let ClipEntry::Morph { amount, sources } = &self.entries[entry] {
            let last = sources.len() - 1;
            let place = f64::from(io.input(*amount).frame(frame)) * last as f64;
            entry = sources[((place + f64::from(random.unit(depth))) as usize).min(last)];
            depth += 1;
        }
        entry
    }

    /// The clip of an entry. After a live edit, an entry that was picked earlier may have none.
    #[inline(always)]
    pub fn get(&self, entry: usize) -> Option<&Clip> {
        match self.entries.get(entry)? {
            ClipEntry::Clip(clip) => Some(clip),
            ClipEntry::Morph { .. } => None,
        }
    }

    /// Whether any clip is stereo.
    pub fn is_stereo(&self) -> bool {
        (0..self.entries.len()).filter_map(|entry| self.get(entry)).any(|clip| clip.channels.len() > 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_made_once_and_an_unused_one_makes_way() {
        let clip = Clip::new(48_000.0, &[1.0], None);
        let table = |name: &str, value: f32| clip.table(name.into(), &|| vec![vec![value]]);
        let held = table("held", 1.0);
        table("unused", 2.0);
        assert_eq!(table("unused", 3.0)[0], [2.0]);
        table("new", 4.0);
        assert!(Arc::ptr_eq(&table("held", 5.0), &held));
        assert!(clip.tables().iter().map(|(name, _)| name).eq(["held", "new"]));
    }
}
