//! MP3 files, which may be several joined, and need not say how long they are.

use patchcue_graph::FileFormat;

use super::layout::{Care, Container, Survey};
use super::span::Span;
use super::{CUT_OFF, FORMATS, tags};

/// An MP3 has no signature, so this also takes whatever is unknown.
pub fn survey(file: &Span, survey: &mut Survey) -> Result<(), String> {
    let mut rest = tags::drop_trailing(file)?;
    loop {
        let open = |span: &Span| survey.open(Container::Mp3, span);
        let mut track = open(&rest).map_err(|_| format!("it cannot be read as {FORMATS}"))?;
        if survey.care == Care::Quick
            && let Some(frames) = track.stated_frames()
            && stated_bytes(&rest.head(64)?) == Some(rest.len())
        {
            return survey.add(track, &rest, Some(frames));
        }

        let mut packets_left = track.stated_mp3_packets();
        let mut frames = 0;
        let mut last = Box::default();
        while packets_left != Some(0)
            && let Some(packet) = track.next_packet()?
        {
            packets_left = packets_left.map(|left| left - 1);
            frames += packet.dur.get();
            last = packet.data;
        }
        // Editors cut between packets and leave the count as it was; an accident cuts anywhere.
        if packets_left > Some(1) && (last.is_empty() || rest.tail(last.len())? != *last) {
            return Err(CUT_OFF.into());
        }
        let part = rest.first(track.bytes_read());
        survey.add(open(&rest)?, &part, Some(frames))?;
        rest = tags::skip_leading(&rest.after(part.len()))?;
        if FileFormat::of(&rest.head(4)?) != Some(FileFormat::Mp3) {
            return Ok(());
        }
    }
}

/// The size that an encoder's header in the first frame gives, after its count of frames.
fn stated_bytes(frame: &[u8]) -> Option<u64> {
    let at = frame.windows(4).position(|name| name == b"Xing" || name == b"Info")?;
    let [_, flags, _, bytes] = frame[at..].as_chunks().0.first_chunk()?.map(u32::from_be_bytes);
    (flags & 3 == 3).then_some(bytes.into())
}
