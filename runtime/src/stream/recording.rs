use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use patchcue_graph::limits::RATES;
use serde::{Deserialize, Serialize};

use super::pages::Page;

/// The first pages of a recording are shared among its plays, and may stay decoded: about four seconds.
const SHARED_PAGES: u64 = 24;
/// Frames are counted in floating point too, which is exact to far beyond this.
const MAX_FRAMES: u64 = 1 << 40;

/// The left or only channel, and a right one that is empty for mono.
pub type Sides = [Vec<f32>; 2];

/// A named place in a recording.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    /// At the recording's own rate.
    pub frame: u64,
    /// Its label, or else its number.
    pub name: String,
}

/// What a recording's header says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordingInfo {
    /// Frames a second.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
    /// Its length.
    pub frames: u64,
    /// The frames that repeat, if it has loop points.
    pub loop_frames: Option<Range<u64>>,
    /// In the order of their frames.
    pub markers: Vec<Marker>,
}

impl RecordingInfo {
    /// The time of one of its frames.
    pub fn seconds(&self, frame: u64) -> f64 {
        frame as f64 / f64::from(self.rate)
    }

    /// The frame at a time, held to its length.
    pub(crate) fn frame(&self, seconds: f64) -> u64 {
        ((seconds * f64::from(self.rate) + 0.5) as u64).min(self.frames)
    }

    /// The frames that repeat when it loops.
    pub(crate) fn repeated(&self) -> Range<u64> {
        self.loop_frames.clone().unwrap_or(0..self.frames)
    }
}

/// Gives one play the frames of a recording. It is never called on the audio thread.
pub trait Decode: Send {
    /// These frames, which are usually the next. Nothing means that they are not there yet, and has
    /// them asked for again. An error is the cause alone.
    fn read(&mut self, frames: Range<u64>) -> Result<Option<Sides>, String>;
}

type OpenDecoder = dyn Fn() -> Result<Box<dyn Decode>, String> + Send + Sync;

/// An audio file that is a cue by itself. It holds none of its audio until it plays.
pub struct Recording {
    info: RecordingInfo,
    open: Box<OpenDecoder>,
    shared_pages: Mutex<Vec<Weak<Page>>>,
}

impl Recording {
    /// One that the host decodes in its own way. `open` is called for each play that needs a page.
    /// An error is the cause alone.
    pub fn new(
        info: RecordingInfo,
        open: impl Fn() -> Result<Box<dyn Decode>, String> + Send + Sync + 'static,
    ) -> Result<Self, String> {
        if !(1000..=*RATES.end()).contains(&info.rate) {
            return Err(format!("its sample rate is {} Hz, outside 1000 to {}", info.rate, RATES.end()));
        }
        let repeated = info.repeated();
        let is_sound = (1..=2).contains(&info.channels)
            && !repeated.is_empty()
            && repeated.end <= info.frames
            && info.frames <= MAX_FRAMES
            && info.markers.is_sorted_by_key(|marker| marker.frame);
        if !is_sound {
            return Err("its length, loop, markers or channels make no sense".into());
        }
        Ok(Self { info, open: Box::new(open), shared_pages: Mutex::default() })
    }

    /// Its rate, length, loop and markers.
    pub fn info(&self) -> &RecordingInfo {
        &self.info
    }

    /// Its length in seconds.
    pub fn length(&self) -> f64 {
        self.info.seconds(self.info.frames)
    }

    /// A decoder of its own for the caller.
    pub fn decoder(&self) -> Result<Box<dyn Decode>, String> {
        (self.open)()
    }

    /// The frames of a page, as a power of two.
    pub(super) fn page_bits(&self) -> u32 {
        (self.info.rate / 6).next_power_of_two().max(1 << 12).ilog2()
    }

    pub(super) fn page_count(&self) -> u64 {
        self.info.frames.div_ceil(1 << self.page_bits())
    }

    pub(super) fn frames_of_page(&self, page: u64) -> Range<u64> {
        page << self.page_bits()..((page + 1) << self.page_bits()).min(self.info.frames)
    }

    /// A page that is decoded already. It does not wait for another thread.
    pub(super) fn shared_page(&self, index: u64) -> Option<Arc<Page>> {
        self.shared_pages.try_lock().ok()?.get(usize::try_from(index).ok()?)?.upgrade()
    }

    /// Offers a page to other plays, and gives whether it is one that they share.
    pub(super) fn share(&self, page: &Arc<Page>) -> bool {
        if page.index >= SHARED_PAGES {
            return false;
        }
        let mut pages = self.shared_pages.lock().unwrap_or_else(PoisonError::into_inner);
        pages.resize(self.page_count().min(SHARED_PAGES) as usize, Weak::new());
        pages[page.index as usize] = Arc::downgrade(page);
        true
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Recording").field(&self.info).finish()
    }
}
