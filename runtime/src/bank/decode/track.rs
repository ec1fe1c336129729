//! The packets of one part's audio track.

use std::io::ErrorKind;
use std::sync::Arc;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error;
use symphonia::core::formats::{self, FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::ReadBytes;
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::formats::{AiffReader, FlacReader, MpaReader, OggReader, WavReader};
use symphonia::default::get_codecs;

use super::layout::{Container, Survey};
use super::span::Span;
use super::{CUT_OFF, tags};

pub fn unreadable(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_OFF.into(),
        error => format!("it cannot be read: {error}"),
    }
}

pub struct Track {
    pub container: Arc<Container>,
    pub params: AudioCodecParameters,
    pub channels: Channels,
    reader: Box<dyn FormatReader>,
    track: formats::Track,
}

impl Track {
    pub fn open(container: Arc<Container>, bytes: &Span) -> Result<Self, String> {
        let header = if let Container::Wav(format) = &*container { &format.header[..] } else { &[] };
        let source = bytes.stream(header, is_seekable(&container));
        let options = Default::default();
        let reader: Box<dyn FormatReader> = match *container {
            Container::Wav(_) => Box::new(WavReader::try_new(source, options).map_err(unreadable)?),
            Container::Aiff { .. } => Box::new(AiffReader::try_new(source, options).map_err(unreadable)?),
            Container::Flac => Box::new(FlacReader::try_new(source, options).map_err(unreadable)?),
            Container::Ogg => Box::new(OggReader::try_new(source, options).map_err(unreadable)?),
            Container::Mp3 => Box::new(MpaReader::try_new(source, options).map_err(unreadable)?),
        };
        let track =
            reader.default_track(TrackType::Audio).ok_or("it holds no audio in a known codec")?.clone();
        let params =
            track.codec_params.as_ref().and_then(|params| params.audio()).ok_or("it holds no audio")?;
        check_codec(params)?;
        let channels = match (&*container, params.channels.clone().filter(|channels| channels.count() > 0)) {
            // Whatever the demuxer made of a file that does not say where its speakers are.
            (Container::Wav(format), Some(all)) if !format.has_positions => {
                Channels::Discrete(all.count() as u16)
            }
            (_, channels) => channels.ok_or("it has no channels")?,
        };
        Ok(Self { container, params: params.clone(), channels, reader, track })
    }

    /// Its rate and its number of channels.
    pub fn format(&self) -> (u32, usize) {
        (self.params.sample_rate.unwrap_or(0), self.channels.count())
    }

    /// The timestamp of its first frame.
    fn origin(&self) -> i64 {
        match *self.container {
            Container::Ogg => self.track.start_ts.get().saturating_add(self.track.delay.unwrap_or(0).into()),
            _ => 0,
        }
    }

    /// The frames that its decoder gives before the first.
    pub fn decoder_delay(&self) -> u64 {
        if self.params.codec == CODEC_ID_OPUS { self.track.delay.unwrap_or(0).into() } else { 0 }
    }

    /// The length that its header gives. An encoder that writes to a pipe leaves that at zero.
    pub fn stated_frames(&self) -> Option<u64> {
        self.track.num_frames.filter(|&end| end > 0).map(|end| end.saturating_sub_signed(self.origin()))
    }

    fn mp3_packet_frames(&self) -> u64 {
        if self.params.sample_rate >= Some(32_000) { 1152 } else { 576 }
    }

    pub fn stated_mp3_packets(&self) -> Option<u64> {
        let silence = u64::from(self.track.delay.unwrap_or(0) + self.track.padding.unwrap_or(0));
        self.stated_frames().map(|frames| (frames + silence) / self.mp3_packet_frames())
    }

    /// Reads all its packets.
    pub fn count_frames(&mut self) -> Result<u64, String> {
        let mut frames = 0;
        while let Some(packet) = self.next_packet()? {
            frames += packet.dur.get();
        }
        Ok(frames.saturating_sub(self.decoder_delay()))
    }

    pub fn bytes_read(self) -> u64 {
        self.reader.into_inner().pos()
    }

    /// Notes the loop and the markers that its Vorbis comments give.
    pub fn read_comments(&mut self, survey: &mut Survey) {
        let (rate, _) = self.format();
        if let Some(chapters) = self.reader.chapters() {
            survey.markers = tags::chapter_markers(chapters, rate);
        }
        if let Some(revision) = self.reader.metadata().skip_to_latest() {
            survey.loop_frames = tags::commented_loop(&revision.media.tags, rate);
        }
    }

    /// The frame that follows a packet's last.
    pub fn end_of(&self, packet: &Packet) -> i64 {
        let end = packet.pts.saturating_add(packet.trim_start).saturating_add(packet.dur);
        end.get().saturating_sub(self.origin())
    }

    /// Moves to a packet near `frame`, which has not been passed. What cannot seek reads its way there.
    pub fn skip_to(&mut self, frame: u64) -> Result<(), String> {
        if is_seekable(&self.container) {
            let ts = Timestamp::new(self.origin().saturating_add_unsigned(frame));
            let to = SeekTo::Timestamp { ts, track_id: self.track.id };
            return self.reader.seek(SeekMode::Accurate, to).map(drop).map_err(unreadable);
        }
        while self.next_packet()?.is_some_and(|packet| self.end_of(&packet) < frame as i64) {}
        Ok(())
    }

    pub fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        let mut packet = loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                Ok(Some(packet)) => break packet,
                Ok(None) => return Ok(None),
                // Whether the end came too soon is for the count of frames to say.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                Err(error) => return Err(unreadable(error)),
            }
        };
        match &*self.container {
            Container::Mp3 => {
                // With a count of zero, the demuxer takes every packet for padding.
                if self.stated_frames().is_none() {
                    packet.trim_end = Duration::ZERO;
                }
                // It also counts what is trimmed, unlike the others.
                let trimmed = packet.trim_start.saturating_add(packet.trim_end);
                packet.dur = Duration::from(self.mp3_packet_frames()).saturating_sub(trimmed);
            }
            // The last packet is shorter than the demuxer takes it for.
            Container::Aiff { knows_its_size: false } => {
                let bits = self.params.bits_per_coded_sample.or(self.params.bits_per_sample).unwrap_or(8);
                let frame_bytes = self.channels.count() as u64 * u64::from(bits.div_ceil(8).max(1));
                packet.dur = packet.dur.min(Duration::from(packet.data.len() as u64 / frame_bytes));
            }
            Container::Wav(format) if format.needs_shift => {
                for sample in packet.data.as_chunks_mut().0 {
                    *sample = (u32::from_le_bytes(*sample) << 8).to_le_bytes();
                }
            }
            _ => {}
        }
        Ok(Some(packet))
    }
}

/// Given an MP3's size, the demuxer would guess a length from the first frames, and stop there.
fn is_seekable(container: &Container) -> bool {
    !matches!(container, Container::Mp3 | Container::Aiff { knows_its_size: false })
}

fn check_codec(params: &AudioCodecParameters) -> Result<(), String> {
    match params.codec {
        _ if params.sample_rate.unwrap_or(0) == 0 => Err("it has no sample rate".into()),
        codec if codec == CODEC_ID_OPUS || get_codecs().get_audio_decoder(codec).is_some() => Ok(()),
        _ => Err("it cannot be read: its codec is not known".into()),
    }
}
