//! WAV and RF64 files, as recorders and editors really write them.

use std::borrow::Cow;
use std::io::Read;

use symphonia::default::formats::WavReader;

use super::CUT_OFF;
use super::chunks::{Chunk, UNKNOWN_SIZES_FROM, chunks, little_u32, sampler_loop, starts_with_name};
use super::downmix::Downmix;
use super::stream::{Stream, forward_only};
use super::tags::Loop;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;
/// The format's fields that every encoding has.
const PLAIN_FORMAT_BYTES: usize = 16;

pub fn decode(file: &[u8], audio: &mut Downmix) -> Result<Loop, String> {
    // An RF64 file has the size of its data in its first chunk.
    let long_size = little_u32(file, 28).filter(|_| &file[12..16] == b"ds64");
    let size = |name: &[u8; 4], size| match (u32::from_le_bytes(size), long_size) {
        (u32::MAX, Some(size)) if name == b"data" => size,
        (size, _) => size,
    };
    let named = |name: &'static [u8; 4]| chunks(file, size).filter(move |chunk| chunk.name == name);
    let format = named(b"fmt ").next().filter(|chunk| chunk.body().len() >= PLAIN_FORMAT_BYTES);
    let mut format = format.ok_or("it is a WAV file that is cut off or has no `fmt ` chunk")?.body().to_vec();
    let data = named(b"data").next().ok_or("it is a WAV file that is cut off or has no `data` chunk")?;
    let mut samples = Cow::Borrowed(samples(data, file.len())?);

    let encoding = half_word(&format, 0);
    let has_positions = encoding == EXTENSIBLE && little_u32(&format, 20) != Some(0);
    let is_ambisonic = encoding == EXTENSIBLE && little_u32(&format, 28) == Some(0x11d3_0721);
    if encoding == PCM {
        widen(&mut format, &mut samples);
    }
    if matches!(encoding, PCM | FLOAT) {
        format.truncate(PLAIN_FORMAT_BYTES);
    }
    let size_of = |body: &[u8]| (body.len() as u32).to_le_bytes();
    let padding = &[0][..format.len() % 2];
    let unknown_size = u32::MAX.to_le_bytes();
    let header = [
        b"RIFF",
        &unknown_size[..],
        b"WAVEfmt ",
        &size_of(&format),
        &format,
        padding,
        b"data",
        &size_of(&samples),
    ]
    .concat();
    let reader = WavReader::try_new(forward_only(header.chain(&*samples)), Default::default());
    let mut stream =
        Stream::open(reader).map_err(|cause| format!("{cause} (its encoding is {encoding:#06x})"))?;
    if !has_positions && !is_ambisonic {
        stream.forget_positions();
    }
    stream.decode_all(audio)?;
    Ok(named(b"smpl").find_map(|chunk| sampler_loop(chunk.body())))
}

fn half_word(format: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([format[at], format[at + 1]])
}

fn samples(data: Chunk<'_>, file_bytes: usize) -> Result<&[u8], String> {
    match data.size {
        // The recorder stopped before it could write the size.
        0 if !starts_with_name(data.onward) => Ok(data.onward),
        // Some writers count the header too, so only a size past the whole file's shows a loss.
        size if size > file_bytes && size < UNKNOWN_SIZES_FROM => Err(CUT_OFF.into()),
        _ => Ok(data.body()),
    }
}

/// Makes the bits of a sample those of the bytes that it fills, which is all that the decoder reads.
fn widen(format: &mut [u8], samples: &mut Cow<[u8]>) {
    let channels = half_word(format, 2);
    let frame_bytes = half_word(format, 12);
    let mut sample_bytes = half_word(format, 14).div_ceil(8);
    if sample_bytes == 3 && frame_bytes.checked_div(channels) == Some(4) {
        sample_bytes = 4;
        // The spare byte should be the lowest, but ALSA's recorder leaves it at the top.
        if samples.iter().step_by(4).any(|&lowest| lowest != 0) {
            for sample in samples.to_mut().as_chunks_mut().0 {
                *sample = (u32::from_le_bytes(*sample) << 8).to_le_bytes();
            }
        }
    }
    format[14..16].copy_from_slice(&sample_bytes.saturating_mul(8).to_le_bytes());
}
