//! Audio files to clips.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use patchcue_graph::Files;
use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_nodes::Clip;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

pub fn read_clip(files: &dyn Files, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
    // Room for tags, and for channels that are mixed down.
    let bytes = files.read(path, max_bytes.saturating_mul(2).saturating_add(16 << 20))?;
    // The decoders' arithmetic overflows on some damaged headers, which panics in a debug build.
    let decoded = std::panic::catch_unwind(|| decode(bytes, max_bytes)).map_err(|_| "it is damaged")?;
    let (rate, [left, right]) = decoded?;
    if left.is_empty() {
        return Err("it holds no audio".into());
    }
    if !left.iter().chain(&right).all(|sample| sample.is_finite()) {
        return Err("it holds a sample that is not finite".into());
    }
    Ok(Arc::new(Clip::new(rate as f32, &left, (!right.is_empty()).then_some(&right))))
}

/// The rate, the left or only channel, and any right one.
fn decode(bytes: Vec<u8>, max_bytes: usize) -> Result<(u32, [Vec<f32>; 2]), String> {
    let unreadable = |error| format!("it cannot be read as WAV, FLAC, Ogg Vorbis or MP3: {error}");
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format = get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(unreadable)?;
    let track = format.default_track(TrackType::Audio);
    let (id, params) = track
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .ok_or("it holds no audio")?;
    if params.codec == CODEC_ID_VORBIS && params.extra_data.as_deref().is_some_and(has_huge_codebooks) {
        return Err("its header claims far larger tables than any encoder writes".into());
    }
    let mut decoder = get_codecs().make_audio_decoder(params, &Default::default()).map_err(unreadable)?;

    let (mut spec, mut planes, mut sides) = (None, Vec::<Vec<f32>>::new(), [Vec::new(), Vec::new()]);
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // A file that was written as a stream has a header that claims more than there is.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(unreadable(error)),
        };
        let audio = decoder.decode(&packet).map_err(unreadable)?;
        let (first, weights) =
            spec.get_or_insert_with(|| (audio.spec().clone(), weights(audio.spec().channels())));
        if first != audio.spec() || first.rate() == 0 {
            return Err("it has no one sample rate and set of channels".into());
        }
        let sides = &mut sides[..weights.len().min(2)];
        let start = sides.first().map_or(0, Vec::len);
        if Clip::bytes_for((start + audio.frames()) * sides.len()) > max_bytes {
            return Err(format!("it takes the patch past its limit of {} MiB", MAX_MEMORY_BYTES >> 20));
        }
        audio.copy_to_vecs_planar(&mut planes);
        for (side, sum) in sides.iter_mut().enumerate() {
            sum.resize(start + audio.frames(), 0.0);
            for (plane, weight) in planes.iter().zip(&*weights).filter(|(_, weight)| weight[side] > 0.0) {
                sum[start..].iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample * weight[side]);
            }
        }
    }
    Ok((spec.map_or(0, |(spec, _)| spec.rate()), sides))
}

/// The decoder limits each Vorbis codebook but not their sum, so 10 kB can ask it for 4 GiB. Each
/// starts, on any bit, with a mark, its dimensions in 16 bits and its entries in 24.
fn has_huge_codebooks(header: &[u8]) -> bool {
    const MARK: u64 = 0x56_4342;
    let windows =
        header.windows(9).map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)));
    let heads = windows.flat_map(|bits| (0..8).map(move |shift| (bits >> shift) as u64));
    let sizes = heads.filter(|head| head & 0xFF_FFFF == MARK).map(|head| (head >> 24 & 0xFFFF, head >> 40));
    // The decoder refuses a larger one itself, so here that is a mark by chance.
    let values = sizes.filter(|&(dimensions, entries)| dimensions <= 32 && entries <= 1 << 17);
    values.map(|(dimensions, entries)| dimensions * entries).sum::<u64>() > 1 << 23
}

/// How much of each channel goes left and right. A mix-down cannot pass full scale.
fn weights(channels: &Channels) -> Vec<[f32; 2]> {
    let of_name = |name: &str| match name {
        "FRONT_LEFT" => [1.0, 0.0],
        "FRONT_RIGHT" => [0.0, 1.0],
        _ if name.starts_with("LFE") => [0.0; 2],
        _ if name.contains("LEFT") => [FRAC_1_SQRT_2, 0.0],
        _ if name.contains("RIGHT") => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    let weights: Vec<_> = match (channels, channels.count()) {
        (_, count @ ..=2) => [[1.0, 0.0], [0.0, 1.0]][..count].to_vec(),
        (Channels::Positioned(positions), _) => {
            positions.iter_names().map(|(name, _)| of_name(name)).collect()
        }
        (_, count) => vec![[1.0; 2]; count],
    };
    let most = weights.iter().fold([0.0f32; 2], |sum, weight| [sum[0] + weight[0], sum[1] + weight[1]]);
    weights.iter().map(|weight| weight.map(|share| share / most[0].max(most[1]))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn codebooks_count_together_on_any_bit() {
        let largest = |shift: u32| ((0x56_4342u128 | 32 << 24 | 1 << 57) << shift).to_le_bytes();
        assert!(!super::has_huge_codebooks([largest(0), largest(7)].as_flattened()));
        assert!(super::has_huge_codebooks([largest(0), largest(7), largest(3)].as_flattened()));
    }
}
