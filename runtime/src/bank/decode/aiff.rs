//! AIFF files: their markers, and the loop between two of those.

use super::chunks::{Chunks, UNKNOWN_SIZES_FROM, label};
use super::layout::{Container, Survey};
use super::span::Span;
use crate::Marker;

pub fn survey(file: &Span, survey: &mut Survey) -> Result<(), String> {
    let chunks = Chunks::of(file, |_, size| u32::from_be_bytes(size))?;
    let knows_its_size = chunks.named(b"SSND").all(|sound| sound.size < UNKNOWN_SIZES_FROM);
    let track = survey.open(Container::Aiff { knows_its_size }, file)?;
    let frames = track.stated_frames().filter(|_| knows_its_size);
    survey.add(track, file, frames)?;

    let mut markers = markers(&chunks.body(b"MARK")?);
    if let Some(ends) = sustain_loop(&chunks.body(b"INST")?) {
        let [begin, end] = ends.map(|id| markers.iter().find(|(own, _)| *own == id).map(|(_, at)| at.frame));
        survey.loop_frames = begin.zip(end).map(|(begin, end)| begin..end);
        markers.retain(|(id, _)| !ends.contains(id));
    }
    survey.markers = markers.into_iter().map(|(_, marker)| marker).collect();
    Ok(())
}

/// Each with its id.
fn markers(body: &[u8]) -> Vec<([u8; 2], Marker)> {
    let mut rest = body.get(2..).unwrap_or_default();
    let next = || {
        let [id @ .., a, b, c, d, name_length] = *rest.first_chunk::<7>()?;
        let end = 7 + usize::from(name_length);
        let name = label(rest.get(7..end)?);
        rest = rest.get(end.next_multiple_of(2)..).unwrap_or_default();
        Some((id, Marker { frame: u32::from_be_bytes([a, b, c, d]).into(), name }))
    };
    std::iter::from_fn(next).collect()
}

/// The ids of the markers at its ends.
fn sustain_loop(instrument: &[u8]) -> Option<[[u8; 2]; 2]> {
    let [mode, begin, end] = *instrument.get(8..)?.as_chunks::<2>().0.first_chunk()?;
    (mode != [0, 0]).then_some([begin, end])
}
