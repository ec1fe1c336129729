//! WAV and RF64 files, as recorders and editors really write them.

use std::collections::HashMap;

use super::CUT_OFF;
use super::chunks::{Chunk, Chunks, UNKNOWN_SIZES_FROM, label, little_u32, starts_with_name};
use super::layout::{Container, Survey};
use super::span::Span;
use super::tags::Loop;
use crate::Marker;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;
/// The format's fields that every encoding has.
const PLAIN_FORMAT_BYTES: usize = 16;
const CUE_POINT_BYTES: usize = 24;

/// How to read a WAV file's samples.
pub struct WavFormat {
    /// A plain one, to stand before them.
    pub header: Vec<u8>,
    pub has_positions: bool,
    /// Each has 24 bits in four bytes, with the spare byte at the top, as ALSA's recorder leaves it.
    pub needs_shift: bool,
}

pub fn survey(file: &Span, survey: &mut Survey) -> Result<(), String> {
    // An RF64 file has the size of its data in its first chunk.
    let head = file.head(36)?;
    let long_size = little_u32(&head, 28).filter(|_| &head[12..16] == b"ds64");
    if long_size.is_some() && little_u32(&head, 32).is_some_and(|high| high > 0) {
        return Err("it is larger than the limit of 4 GiB for a WAV file; save it as FLAC".into());
    }
    let chunks = Chunks::of(file, |name, size| match (u32::from_le_bytes(size), long_size) {
        (u32::MAX, Some(size)) if name == b"data" => size,
        (size, _) => size,
    })?;
    let format = chunks.body(b"fmt ")?;
    if format.len() < PLAIN_FORMAT_BYTES {
        return Err("it is a WAV file that is cut off or has no `fmt ` chunk".into());
    }
    let data =
        chunks.named(b"data").next().ok_or("it is a WAV file that is cut off or has no `data` chunk")?;
    let samples = samples(data, file.len())?;

    let encoding = half_word(&format, 0);
    let container = Container::Wav(plain_format(format, &samples)?);
    let track = survey
        .open(container, &samples)
        .map_err(|cause| format!("{cause} (its encoding is {encoding:#06x})"))?;
    let frames = track.stated_frames();
    survey.add(track, &samples, frames)?;
    survey.loop_frames = sampler_loop(&chunks.body(b"smpl")?);
    survey.markers = markers(&chunks)?;
    Ok(())
}

fn half_word(format: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([format[at], format[at + 1]])
}

fn samples(data: &Chunk, file_bytes: u64) -> Result<Span, String> {
    match data.size {
        // The recorder stopped before it could write the size.
        0 if !starts_with_name(&data.onward)? => Ok(data.onward.first(u64::from(u32::MAX) - 1)),
        // Some writers count the header too, so only a size past the whole file's shows a loss.
        size if size > file_bytes && size < UNKNOWN_SIZES_FROM => Err(CUT_OFF.into()),
        size => Ok(data.onward.first(size)),
    }
}

fn plain_format(mut format: Vec<u8>, samples: &Span) -> Result<WavFormat, String> {
    let encoding = half_word(&format, 0);
    let has_mask = encoding == EXTENSIBLE && little_u32(&format, 20) != Some(0);
    let is_ambisonic = encoding == EXTENSIBLE && little_u32(&format, 28) == Some(0x11d3_0721);
    let needs_shift = encoding == PCM && widen(&mut format) && uses_lowest_byte(samples)?;
    if matches!(encoding, PCM | FLOAT) {
        format.truncate(PLAIN_FORMAT_BYTES);
    }
    let header = [
        &b"RIFF\xff\xff\xff\xffWAVEfmt "[..],
        &(format.len() as u32).to_le_bytes(),
        &format,
        &[0][..format.len() % 2],
        b"data",
        &(samples.len() as u32).to_le_bytes(),
    ];
    Ok(WavFormat { header: header.concat(), has_positions: has_mask || is_ambisonic, needs_shift })
}

/// Makes the bits of a sample those of the bytes that it fills, which is all that the decoder reads.
/// Gives whether that leaves a byte spare.
fn widen(format: &mut [u8]) -> bool {
    let channels = half_word(format, 2);
    let frame_bytes = half_word(format, 12);
    let sample_bytes = half_word(format, 14).div_ceil(8);
    let has_spare_byte = sample_bytes == 3 && frame_bytes.checked_div(channels) == Some(4);
    let bits = (sample_bytes + u16::from(has_spare_byte)).saturating_mul(8);
    format[14..16].copy_from_slice(&bits.to_le_bytes());
    has_spare_byte
}

/// Judged by the first stretch of four-byte samples that is not silent.
fn uses_lowest_byte(samples: &Span) -> Result<bool, String> {
    const STRETCH_BYTES: usize = 1 << 16;
    for start in (0..samples.len()).step_by(STRETCH_BYTES) {
        let stretch = samples.after(start).head(STRETCH_BYTES)?;
        if stretch.iter().any(|&byte| byte != 0) {
            return Ok(stretch.iter().step_by(4).any(|&lowest| lowest != 0));
        }
    }
    Ok(false)
}

/// The first loop of a `smpl` chunk, which names the loop's last frame.
fn sampler_loop(body: &[u8]) -> Loop {
    let count = little_u32(body, 28)?;
    let first = u64::from(little_u32(body, 44)?);
    let last = u64::from(little_u32(body, 48)?);
    (count > 0 && first < last).then_some(first..last + 1)
}

/// The points of the `cue ` chunk, each named by its label, or else by its number.
fn markers(chunks: &Chunks) -> Result<Vec<Marker>, String> {
    let points = chunks.body(b"cue ")?;
    let mut labels = HashMap::new();
    for list in chunks.named(b"LIST").filter(|_| !points.is_empty()) {
        let list = list.body()?;
        let mut rest = list.strip_prefix(b"adtl").unwrap_or_default();
        while let Some(body) = little_u32(rest, 4).and_then(|size| rest[8..].get(..size as usize)) {
            if let Some(id) = little_u32(body, 0).filter(|_| rest.starts_with(b"labl")) {
                labels.insert(id, label(&body[4..]));
            }
            rest = rest.get(8 + body.len().next_multiple_of(2)..).unwrap_or_default();
        }
    }
    let marker = |point: &[u8]| {
        let id = little_u32(point, 0)?;
        let name = labels.remove(&id).filter(|name| !name.is_empty()).unwrap_or_else(|| id.to_string());
        Some(Marker { frame: little_u32(point, 20)?.into(), name })
    };
    Ok(points.get(4..).unwrap_or_default().chunks_exact(CUE_POINT_BYTES).filter_map(marker).collect())
}
