//! Any frames of a file, as they would be if it were decoded from its start.

use std::ops::Range;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::packet::Packet;
use symphonia::default::get_codecs;

use super::downmix::Downmix;
use super::layout::{Layout, Part};
use super::opus::Opus;
use super::span::Span;
use super::track::{Track, unreadable};
use super::{CUT_OFF, guarded, ogg};
use crate::bank::disk::CHANGED;
use crate::{Decode, Sides};

/// A lossy decoder is begun this many frames early, by when it has forgotten that it began.
const PRE_ROLL: u64 = 24_000;

pub struct FileDecoder {
    file: Span,
    layout: Arc<Layout>,
    /// The index of the part that is open, and its decoder.
    open: Option<(usize, PartDecoder)>,
}

impl FileDecoder {
    pub fn new(file: Span, layout: Arc<Layout>) -> Self {
        Self { file, layout, open: None }
    }

    pub fn frames(&mut self, wanted: Range<u64>) -> Result<Sides, String> {
        guarded(|| {
            let mut sides = Sides::default();
            for (index, part) in self.layout.parts.iter().enumerate() {
                let within = |frame: u64| frame.clamp(part.frames.start, part.frames.end) - part.frames.start;
                let frames = within(wanted.start)..within(wanted.end);
                if frames.is_empty() {
                    continue;
                }
                // Taken, so that one which fails is opened afresh next time.
                let mut decoder = match self.open.take() {
                    Some((open, decoder)) if open == index && decoder.is_just_before(frames.start) => decoder,
                    _ => PartDecoder::open(&self.file, part, frames.start)?,
                };
                decoder.append(frames, &mut sides)?;
                self.open = Some((index, decoder));
            }
            Ok(sides)
        })
    }
}

impl Decode for FileDecoder {
    fn read(&mut self, frames: Range<u64>) -> Result<Option<Sides>, String> {
        let sides = self.frames(frames);
        // A file that is saved over in place would give bytes that its header no longer describes.
        if self.file.ends_file()? { sides.map(Some) } else { Err(CHANGED.into()) }
    }
}

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<Opus>),
}

struct PartDecoder {
    track: Track,
    codec: Codec,
    downmix: Downmix,
    /// The last packet's samples: for each channel, and mixed down.
    planes: Vec<Vec<f32>>,
    sides: Sides,
    /// The frame that follows those. After a seek, the first packet that has any says which that is.
    end: Option<i64>,
}

impl PartDecoder {
    /// One that is a little before `frame` of the part.
    fn open(file: &Span, part: &Part, frame: u64) -> Result<Self, String> {
        let mut track = Track::open(part.container.clone(), &file.at(part.bytes.clone()))?;
        let header = track.params.extra_data.as_deref().unwrap_or_default();
        let codec = match track.params.codec {
            CODEC_ID_OPUS => Codec::Opus(Box::new(Opus::new(header)?)),
            CODEC_ID_VORBIS if ogg::has_huge_codebooks(header) => {
                return Err("its header claims far larger tables than any encoder writes".into());
            }
            _ => Codec::Symphonia(
                get_codecs().make_audio_decoder(&track.params, &Default::default()).map_err(unreadable)?,
            ),
        };
        let mut end = Some(-(track.decoder_delay() as i64));
        if frame > 2 * PRE_ROLL {
            track.skip_to(frame - PRE_ROLL)?;
            end = None;
        }
        let downmix = Downmix::new(&track.channels);
        Ok(Self { track, codec, downmix, planes: Vec::new(), sides: Sides::default(), end })
    }

    /// The frames that it holds.
    fn held(&self) -> Option<Range<i64>> {
        self.end.map(|end| end - self.sides[0].len() as i64..end)
    }

    fn is_just_before(&self, frame: u64) -> bool {
        self.held().is_some_and(|held| (held.start..held.end + PRE_ROLL as i64).contains(&(frame as i64)))
    }

    fn append(&mut self, frames: Range<u64>, out: &mut Sides) -> Result<(), String> {
        let mut next = frames.start as i64;
        while next < frames.end as i64 {
            let Some(held) = self.held().filter(|held| held.end > next) else {
                self.decode_packet()?;
                continue;
            };
            let from = usize::try_from(next - held.start).map_err(|_| "it is damaged: a seek went astray")?;
            next = held.end.min(frames.end as i64);
            for (out, side) in out.iter_mut().zip(&self.sides) {
                out.extend_from_slice(side.get(from..(next - held.start) as usize).unwrap_or_default());
            }
        }
        Ok(())
    }

    fn decode_packet(&mut self) -> Result<(), String> {
        let packet = self.track.next_packet()?.ok_or(CUT_OFF)?;
        if self.has_33_bit_samples(&packet) {
            return Err(
                "it is a 32-bit FLAC in joint stereo, which cannot be read; save it with 24 bits".into()
            );
        }
        match &mut self.codec {
            Codec::Symphonia(decoder) => {
                decoder.decode(&packet).map_err(unreadable)?.copy_to_vecs_planar(&mut self.planes);
            }
            Codec::Opus(decoder) => decoder.decode(&packet, &mut self.planes)?,
        }
        self.downmix.mix(&self.planes, &mut self.sides)?;
        let frames = self.sides[0].len() as i64;
        let stamped = (frames > 0).then(|| self.track.end_of(&packet));
        self.end = self.end.map(|end| end + frames).or(stamped);
        Ok(())
    }

    /// The difference of two 32-bit channels needs a bit more than the FLAC decoder has.
    fn has_33_bit_samples(&self, packet: &Packet) -> bool {
        let is_joint = packet.data.get(3).is_some_and(|assignment| assignment >> 4 >= 8);
        let params = &self.track.params;
        params.codec == CODEC_ID_FLAC && params.bits_per_sample == Some(32) && is_joint
    }
}
