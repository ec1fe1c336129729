//! WAV files in the plain form that every engine reads, with loop points in a `smpl` chunk.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use patchcue::Sample;
use patchcue_nodes::dsp::Random;

use crate::Error;
use crate::save::Draft;

/// Sizes are 32 bits wide, and the other chunks need room too.
const MAX_DATA_BYTES: u64 = u32::MAX as u64 - 256;

/// How a sample is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// 16-bit whole numbers.
    #[default]
    I16,
    /// 24-bit whole numbers.
    I24,
    /// 32-bit floating point.
    F32,
}

/// How audio is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// Frames a second.
    pub rate: u32,
    /// How a sample is stored.
    pub format: Format,
    /// Adds triangular noise of one step before rounding to whole numbers.
    pub dither: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { rate: crate::DEFAULT_RATE, format: Format::default(), dither: false }
    }
}

impl Format {
    fn bytes(self) -> u32 {
        match self {
            Self::I16 => 2,
            Self::I24 => 3,
            Self::F32 => 4,
        }
    }
}

/// How a loop is marked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Looping {
    /// A `smpl` chunk names the last frame, as the format says.
    Standard,
    /// Godot takes that frame to be the first one over again, so it needs a copy of the first frame
    /// after the last, and a chunk that names the copy. It obeys the last `smpl` chunk and ignores
    /// its count of loops, so a second chunk that counts none speaks to Godot alone.
    ForGodot,
}

pub(super) struct Writer {
    path: PathBuf,
    file: File,
    draft: Draft,
    encoding: Encoding,
    channels: u32,
    samples: u64,
    bytes: Vec<u8>,
    first_frame: Vec<u8>,
}

impl Writer {
    /// Refuses at once if `seconds`, which the audio will at least last, do not fit.
    pub fn begin(path: &Path, encoding: Encoding, channels: usize, seconds: f64) -> Result<Self, Error> {
        let (file, draft) = Draft::begin(path).map_err(Error::writing(path))?;
        let mut writer = Self {
            path: path.into(),
            file,
            draft,
            encoding,
            channels: channels as u32,
            samples: 0,
            bytes: Vec::new(),
            first_frame: Vec::new(),
        };
        writer.check_size((seconds * f64::from(encoding.rate)) as u64 * channels as u64)?;
        writer.file.write_all(&writer.header(0)).map_err(Error::writing(path))?;
        Ok(writer)
    }

    pub fn write(&mut self, samples: &[f32], gain: f32) -> Result<(), Error> {
        const I24_SCALE: f64 = (1 << 23) as f64;
        let first = self.samples;
        let dither = self.encoding.dither;
        self.samples += samples.len() as u64;
        self.check_size(self.samples)?;
        // In steps. It is a function of the position, so a file is the same however it is written.
        let noise =
            |index: u64| if dither { Random::new(0).unit(index) - Random::new(1).unit(index) } else { 0.0 };
        let samples = samples.iter().zip(first..).map(|(sample, index)| (sample * gain, noise(index)));
        self.bytes.resize((self.samples - first) as usize * self.encoding.format.bytes() as usize, 0);
        match self.encoding.format {
            Format::I16 => pack(
                &mut self.bytes,
                samples.map(|(sample, noise)| i16::from_unit(sample + noise / 32768.0).to_le_bytes()),
            ),
            Format::I24 => pack(
                &mut self.bytes,
                samples.map(|(sample, noise)| {
                    let steps =
                        (f64::from(sample) * I24_SCALE + f64::from(noise)).clamp(-I24_SCALE, I24_SCALE - 1.0);
                    let [low, middle, high, _] = ((steps + 0.5_f64.copysign(steps)) as i32).to_le_bytes();
                    [low, middle, high]
                }),
            ),
            Format::F32 => pack(&mut self.bytes, samples.map(|(sample, _)| sample.to_le_bytes())),
        }
        if first == 0 {
            let frame_bytes = self.channels * self.encoding.format.bytes();
            self.first_frame = self.bytes.iter().copied().take(frame_bytes as usize).collect();
        }
        self.file.write_all(&self.bytes).map_err(Error::writing(&self.path))
    }

    pub fn frames(&self) -> u64 {
        self.samples / u64::from(self.channels)
    }

    /// Completes the file, which is still hidden. A loop runs over all that was written.
    pub fn finish(mut self, looping: Option<Looping>) -> Result<Draft, Error> {
        let frames = self.frames() as u32;
        let mut trailer = Vec::new();
        if looping.is_some() {
            trailer.extend(self.sampler_chunk(1, frames - 1));
        }
        if looping == Some(Looping::ForGodot) {
            self.file.write_all(&self.first_frame).map_err(Error::writing(&self.path))?;
            self.samples += u64::from(self.channels);
            trailer.extend(self.sampler_chunk(0, frames));
        }
        if self.data_bytes() % 2 == 1 {
            trailer.insert(0, 0);
        }
        let header = self.header(trailer.len());
        let complete = || {
            self.file.write_all(&trailer)?;
            self.file.rewind()?;
            self.file.write_all(&header)?;
            self.draft.close(self.file)
        };
        complete().map_err(Error::writing(&self.path))?;
        Ok(self.draft)
    }

    /// One forward loop from the start, for ever. With a `count` of 0 it passes as a sampler's own data.
    fn sampler_chunk(&self, count: u32, end: u32) -> Vec<u8> {
        const MIDDLE_C: u32 = 60;
        let the_loop = words(&[0, 0, 0, end, 0, 0]);
        let own_bytes = if count == 0 { the_loop.len() as u32 } else { 0 };
        let nanoseconds = 1_000_000_000 / self.encoding.rate;
        let sampler = words(&[0, 0, nanoseconds, MIDDLE_C, 0, 0, 0, count, own_bytes]);
        chunk(b"smpl", &[sampler, the_loop].concat())
    }

    fn data_bytes(&self) -> u32 {
        self.samples as u32 * self.encoding.format.bytes()
    }

    fn check_size(&self, samples: u64) -> Result<(), Error> {
        if samples * u64::from(self.encoding.format.bytes()) <= MAX_DATA_BYTES {
            return Ok(());
        }
        let cause =
            io::Error::other("it would pass the WAV format's limit of 4 GiB; lower the rate, or use 16 bits");
        Err(Error::writing(&self.path)(cause))
    }

    fn header(&self, trailer_bytes: usize) -> Vec<u8> {
        let Encoding { rate, format, .. } = self.encoding;
        let frame_bytes = self.channels * format.bytes();
        let halves = |low: u32, high: u32| low | high << 16;
        let layout = |tag| {
            words(&[
                halves(tag, self.channels),
                rate,
                rate * frame_bytes,
                halves(frame_bytes, 8 * format.bytes()),
            ])
        };
        let chunks = match format {
            // Only the extensible form says which speaker each channel is for.
            _ if self.channels > 2 => {
                let speakers = if self.channels == 6 { 0x3f } else { 0x63f };
                let encoding = if format == Format::F32 { 3 } else { 1 };
                let extension =
                    [halves(22, 8 * format.bytes()), speakers, encoding, 0x10_0000, 0xaa00_0080, 0x719b_3800];
                chunk(b"fmt ", &[layout(0xfffe), words(&extension)].concat())
            }
            // Any format but whole numbers has an extension, here empty, and states its length in frames.
            Format::F32 => [
                chunk(b"fmt ", &[layout(3), vec![0; 2]].concat()),
                chunk(b"fact", &words(&[self.frames() as u32])),
            ]
            .concat(),
            _ => chunk(b"fmt ", &layout(1)),
        };
        let body = [&b"WAVE"[..], &chunks, b"data", &words(&[self.data_bytes()])].concat();
        [&b"RIFF"[..], &words(&[(body.len() + trailer_bytes) as u32 + self.data_bytes()]), &body].concat()
    }
}

fn pack<const BYTES: usize>(out: &mut [u8], samples: impl Iterator<Item = [u8; BYTES]>) {
    out.as_chunks_mut().0.iter_mut().zip(samples).for_each(|(out, sample)| *out = sample);
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&name[..], &words(&[body.len() as u32]), body].concat()
}
