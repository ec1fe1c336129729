//! The packets of one audio track, through its decoder.

use std::io::{Cursor, ErrorKind, Read};

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadBytes, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;
use symphonia::default::get_codecs;

use super::downmix::Downmix;
use super::opus::Opus;
use super::{CUT_OFF, ogg, tags};

pub fn seekable(bytes: &[u8]) -> MediaSourceStream<'_> {
    MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default())
}

pub fn forward_only<'a>(bytes: impl Read + Send + Sync + 'a) -> MediaSourceStream<'a> {
    MediaSourceStream::new(Box::new(ReadOnlySource::new(bytes)), Default::default())
}

fn unreadable(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_OFF.into(),
        error => format!("it cannot be read: {error}"),
    }
}

enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<Opus>),
}

pub struct Stream<'a> {
    reader: Box<dyn FormatReader + 'a>,
    track: Track,
    params: AudioCodecParameters,
    decoder: Decoder,
    /// The last packet's samples, for each channel.
    planes: Vec<Vec<f32>>,
    frames: u64,
}

impl<'a> Stream<'a> {
    pub fn open(reader: Result<impl FormatReader + 'a, Error>) -> Result<Self, String> {
        let reader = Box::new(reader.map_err(unreadable)?);
        let track =
            reader.default_track(TrackType::Audio).ok_or("it holds no audio in a known codec")?.clone();
        let params =
            track.codec_params.as_ref().and_then(|params| params.audio()).ok_or("it holds no audio")?;
        let header = params.extra_data.as_deref().unwrap_or_default();
        let decoder = match params.codec {
            CODEC_ID_OPUS => Decoder::Opus(Box::new(Opus::new(header)?)),
            CODEC_ID_VORBIS if ogg::has_huge_codebooks(header) => {
                return Err("its header claims far larger tables than any encoder writes".into());
            }
            _ => Decoder::Symphonia(
                get_codecs().make_audio_decoder(params, &Default::default()).map_err(unreadable)?,
            ),
        };
        Ok(Self { reader, params: params.clone(), track, decoder, planes: Vec::new(), frames: 0 })
    }

    /// For a file that does not say where its speakers are, whatever the demuxer made of that.
    pub fn forget_positions(&mut self) {
        self.params.channels =
            self.params.channels.as_ref().map(|all| Channels::Discrete(all.count() as u16));
    }

    pub fn decode_all(&mut self, audio: &mut Downmix) -> Result<(), String> {
        while let Some(packet) = self.next_packet()? {
            self.decode(&packet, audio)?;
        }
        Ok(())
    }

    /// Fails unless there is as much as the header says.
    pub fn decode_whole(&mut self, audio: &mut Downmix) -> Result<(), String> {
        self.decode_all(audio)?;
        if self.frames < self.track.num_frames.unwrap_or(0) { Err(CUT_OFF.into()) } else { Ok(()) }
    }

    /// Decodes as many MP3 frames as a header counts, or else all. It gives the rest of `bytes`,
    /// which the stream is reading.
    pub fn decode_mp3_part<'b>(mut self, bytes: &'b [u8], audio: &mut Downmix) -> Result<&'b [u8], String> {
        let packet_frames = if self.params.sample_rate >= Some(32_000) { 1152 } else { 576 };
        let silence = u64::from(self.track.delay.unwrap_or(0) + self.track.padding.unwrap_or(0));
        // An encoder that writes to a pipe leaves the count at zero.
        let counted = self.track.num_frames.filter(|&frames| frames > 0);
        let mut packets_left = counted.map(|frames| (frames + silence) / packet_frames);
        let mut ends_on_packet = false;
        while packets_left != Some(0) {
            let Some(mut packet) = self.next_packet()? else {
                // Editors cut between packets and leave the count as it was; an accident cuts anywhere.
                let is_cut_off = packets_left > Some(1) && !ends_on_packet;
                return if is_cut_off { Err(CUT_OFF.into()) } else { Ok(&[]) };
            };
            match &mut packets_left {
                Some(left) => *left -= 1,
                None => packet.trim_end = Duration::ZERO,
            }
            ends_on_packet = bytes.ends_with(&packet.data);
            self.decode(&packet, audio)?;
        }
        Ok(&bytes[self.reader.into_inner().pos() as usize..])
    }

    /// The loop that its Vorbis comments give.
    pub fn tagged_loop(&mut self) -> tags::Loop {
        let mut metadata = self.reader.metadata();
        let revision = metadata.skip_to_latest()?;
        tags::commented_loop(&revision.media.tags, self.params.sample_rate?)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                // Whether the end came too soon is for the container's own check to say.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                packet => return packet.map_err(unreadable),
            }
        }
    }

    fn decode(&mut self, packet: &Packet, audio: &mut Downmix) -> Result<(), String> {
        if self.has_33_bit_samples(packet) {
            return Err(
                "it is a 32-bit FLAC in joint stereo, which cannot be read; save it with 24 bits".into()
            );
        }
        match &mut self.decoder {
            Decoder::Symphonia(decoder) => {
                decoder.decode(packet).map_err(unreadable)?.copy_to_vecs_planar(&mut self.planes);
            }
            Decoder::Opus(decoder) => decoder.decode(packet, &mut self.planes)?,
        }
        self.frames += self.planes.first().map_or(0, Vec::len) as u64;
        let channels = self.params.channels.as_ref().ok_or("it has no channels")?;
        audio.add(self.params.sample_rate.unwrap_or(0), channels, &self.planes)
    }

    /// The difference of two 32-bit channels needs a bit more than the FLAC decoder has.
    fn has_33_bit_samples(&self, packet: &Packet) -> bool {
        let is_joint = packet.data.get(3).is_some_and(|assignment| assignment >> 4 >= 8);
        self.params.codec == CODEC_ID_FLAC && self.params.bits_per_sample == Some(32) && is_joint
    }
}
