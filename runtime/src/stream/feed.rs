//! Which pages one play needs, and getting those to it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::pages::{Page, PageSender, PageTable};
use super::reader::Reader;
use super::shared::{NO_TARGET, TARGETS};
use super::{Decode, Recording, Stream, StreamStart, playhead};
use crate::Settings;

/// The pages that are ready ahead of the playhead: about 1.7 s.
const AHEAD: usize = 10;
/// So many of those come before the pages of scheduled seeks.
const URGENT: usize = 4;
/// All those, three at each other place, and those behind the playhead and at the end of the loop.
const MOST_PAGES: u64 = (AHEAD + 3 * (TARGETS + 2) + 3) as u64;
/// How many rounds a file is left alone after it has failed.
const REST_ROUNDS: u8 = 20;

pub struct Feed {
    pub stream: Arc<Stream>,
    pages: PageSender,
    decoder: Option<Box<dyn Decode>>,
    /// The most urgent first.
    wanted: Vec<u64>,
    rest_rounds: u8,
}

/// What came of one try to send a page.
pub enum Fed {
    Nothing,
    /// With the page, if it is newly decoded and other plays can share it.
    Sent(Option<Arc<Page>>),
    /// The first failure since the last success, and its cause.
    Failed(String),
}

impl Feed {
    pub fn new(
        recording: Arc<Recording>,
        names: (Arc<str>, String),
        start: StreamStart,
        settings: &Settings,
    ) -> Self {
        let (table, pages) = PageTable::new(recording.page_count().min(MOST_PAGES) as usize);
        let info = recording.info();
        let frame = playhead::landing(info, info.frame(start.seconds), start.is_looping);
        let stream = Stream {
            name: names.0,
            path: names.1,
            start,
            playhead: frame.into(),
            fading_head: frame.into(),
            is_looping: start.is_looping.into(),
            is_dormant: false.into(),
            has_failed: false.into(),
            is_starved: false.into(),
            is_over: false.into(),
            next_target: NO_TARGET.into(),
            targets: [NO_TARGET; TARGETS].map(Into::into),
            seeks: 0.into(),
            reader: Some(Box::new(Reader::new(table, info, frame, start, settings))).into(),
            recording,
        };
        Self { stream: Arc::new(stream), pages, decoder: None, wanted: Vec::new(), rest_rounds: 0 }
    }

    /// Sends the pages that are decoded already, with no wait.
    pub fn send_shared_pages(&mut self) {
        while let Some(page) = self.lacking().and_then(|index| self.stream.recording.shared_page(index))
            && self.pages.send(page, &self.wanted)
        {}
    }

    /// Sends the page that is needed most, if any is.
    pub fn send_next_page(&mut self) -> Fed {
        self.rest_rounds = self.rest_rounds.saturating_sub(1);
        let recording = self.stream.recording.clone();
        if self.stream.is_dormant.load(Relaxed)
            || (0..recording.page_count()).all(|page| self.pages.has_sent(page))
        {
            // That closes its file.
            self.decoder = None;
            return Fed::Nothing;
        }
        let Some(index) = self.lacking().filter(|_| self.rest_rounds == 0 && self.pages.has_room()) else {
            return Fed::Nothing;
        };
        let shared = recording.shared_page(index);
        let is_new = shared.is_none();
        match shared.map_or_else(|| self.decode(index), |page| Ok(Some(page))) {
            Ok(Some(page)) if self.pages.send(page.clone(), &self.wanted) => {
                self.stream.has_failed.store(false, Relaxed);
                Fed::Sent((is_new && recording.share(&page)).then_some(page))
            }
            Ok(_) => Fed::Nothing,
            Err(cause) => {
                self.decoder = None;
                self.rest_rounds = REST_ROUNDS;
                if self.stream.has_failed.swap(true, Relaxed) { Fed::Nothing } else { Fed::Failed(cause) }
            }
        }
    }

    fn decode(&mut self, index: u64) -> Result<Option<Arc<Page>>, String> {
        let recording = &self.stream.recording;
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            closed => closed.insert(recording.decoder()?),
        };
        let frames = recording.frames_of_page(index);
        let length = frames.end - frames.start;
        let Some(mut sides) = decoder.read(frames)? else { return Ok(None) };
        if sides[..recording.info().channels].iter().any(|side| side.len() as u64 != length) {
            return Err("its decoder gave another number of frames than it was asked for".into());
        }
        sides.iter_mut().for_each(Vec::shrink_to_fit);
        Ok(Some(Arc::new(Page { index, sides })))
    }

    /// The most urgent page that has not been sent.
    fn lacking(&mut self) -> Option<u64> {
        self.list_wanted();
        self.wanted.iter().copied().find(|&page| !self.pages.has_sent(page))
    }

    fn list_wanted(&mut self) {
        let stream = &*self.stream;
        let recording = &*stream.recording;
        let page_of = |frame: u64| frame >> recording.page_bits();
        let is_looping = stream.is_looping.load(Relaxed);
        let repeated = recording.info().repeated();
        let last_of_loop = page_of(repeated.end - 1);
        let next = |&page: &u64| {
            Some(if is_looping && page == last_of_loop { page_of(repeated.start) } else { page + 1 })
        };
        let from = |frame: u64| std::iter::successors(Some(page_of(frame)), next);
        // A read begins a little before its place, and by less than half a page.
        let around = |frame: u64| {
            [page_of(frame.saturating_sub(1 << (recording.page_bits() - 1)))]
                .into_iter()
                .chain(from(frame).take(2))
        };

        let playhead = stream.playhead.load(Relaxed);
        let around_each = |places: &[&AtomicU64], wanted: &mut Vec<u64>| {
            let frames = places.iter().map(|place| place.load(Relaxed));
            wanted.extend(frames.filter(|&frame| frame != NO_TARGET).flat_map(around));
        };
        self.wanted.clear();
        around_each(&[&stream.playhead, &stream.fading_head, &stream.next_target], &mut self.wanted);
        self.wanted.extend(from(playhead).take(URGENT));
        around_each(&stream.targets.each_ref(), &mut self.wanted);
        self.wanted.extend(from(playhead).take(AHEAD));
        if is_looping {
            // For just after it has gone round, and for a release just before it would.
            self.wanted.extend([last_of_loop, last_of_loop + 1]);
        }
        self.wanted.retain(|&page| page < recording.page_count());
    }
}

/// A game may keep a handle long after its play, and that must not keep the pages.
impl Drop for Feed {
    fn drop(&mut self) {
        if self.stream.is_over.load(Relaxed) {
            self.stream.reader.take();
        }
    }
}
