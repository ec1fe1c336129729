//! Audio files to clips.
//!
//! Symphonia does the decoding, but it passes over what it cannot follow. So each container is
//! first checked here, and handed over in its plainest form: without ID3 and APE tags, one part at
//! a time where files were joined end to end, and with a WAV's header written afresh.

mod chunks;
mod downmix;
mod ogg;
mod opus;
mod stream;
mod tags;
mod wav;

use std::sync::Arc;

use patchcue_graph::FileFormat;
use patchcue_nodes::Clip;
use symphonia::default::formats::{AiffReader, FlacReader, MpaReader, OggReader};

use downmix::Downmix;
use stream::{Stream, forward_only, seekable};

const FORMATS: &str = "WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3";
const CUT_OFF: &str = "it is cut off or damaged: it holds less audio than it says";

pub fn decode_clip(bytes: &[u8], max_bytes: usize) -> Result<Arc<Clip>, String> {
    // The decoders' arithmetic overflows on some damaged headers, which panics in a debug build.
    std::panic::catch_unwind(|| decode(bytes, max_bytes)).map_err(|_| "it is damaged")?.map(Arc::new)
}

fn decode(bytes: &[u8], max_bytes: usize) -> Result<Clip, String> {
    let bytes = tags::skip_leading(bytes);
    let mut audio = Downmix::new(max_bytes);
    let loop_frames = match FileFormat::of(bytes) {
        Some(FileFormat::Wav) => wav::decode(bytes, &mut audio)?,
        Some(FileFormat::Aiff) => {
            let open = |source| Stream::open(AiffReader::try_new(source, Default::default()));
            match chunks::aiff_knows_its_size(bytes) {
                true => open(seekable(bytes))?.decode_whole(&mut audio)?,
                false => open(forward_only(bytes))?.decode_all(&mut audio)?,
            }
            chunks::aiff_loop(bytes)
        }
        Some(FileFormat::Flac) => {
            let source = seekable(tags::drop_trailing(bytes));
            let mut stream = Stream::open(FlacReader::try_new(source, Default::default()))?;
            stream.decode_whole(&mut audio)?;
            stream.tagged_loop()
        }
        Some(FileFormat::Ogg) => decode_ogg(bytes, &mut audio)?,
        Some(FileFormat::Mp3) | None => {
            decode_mp3(tags::drop_trailing(bytes), &mut audio)?;
            None
        }
        Some(FileFormat::Other(name)) => return Err(format!("it is {name}, and only {FORMATS} can be read")),
    };
    audio.into_clip(loop_frames)
}

/// Plays a chain's links one after another. The first one's tags give the loop.
fn decode_ogg(mut bytes: &[u8], audio: &mut Downmix) -> Result<tags::Loop, String> {
    let mut loop_frames = None;
    while FileFormat::of(bytes) == Some(FileFormat::Ogg) {
        let (link, rest) = bytes.split_at(ogg::link_bytes(bytes)?);
        let mut stream = Stream::open(OggReader::try_new(seekable(link), Default::default()))?;
        stream.decode_all(audio)?;
        loop_frames.get_or_insert_with(|| stream.tagged_loop());
        bytes = tags::skip_leading(rest);
    }
    Ok(loop_frames.flatten())
}

/// An MP3 has no signature, so this also takes whatever is unknown.
fn decode_mp3(mut bytes: &[u8], audio: &mut Downmix) -> Result<(), String> {
    loop {
        // Given the file's size, the demuxer would guess a length from the first frames, and stop there.
        let reader = MpaReader::try_new(forward_only(bytes), Default::default());
        let stream = Stream::open(reader).map_err(|_| format!("it cannot be read as {FORMATS}"))?;
        bytes = tags::skip_leading(stream.decode_mp3_part(bytes, audio)?);
        if FileFormat::of(bytes) != Some(FileFormat::Mp3) {
            return Ok(());
        }
    }
}
