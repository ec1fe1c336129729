//! Opus packets, as RFC 7845 lays them out in Ogg.

use opus_rs::multistream::{ChannelMappingTable, MultistreamDecoder};
use symphonia::core::packet::Packet;

const RATE: i32 = 48_000;
/// 120 ms.
const MAX_PACKET_FRAMES: usize = 5760;
/// For each number of channels, where each speaker in WAV's order is in Opus's.
const WAV_ORDER: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

pub struct Opus {
    decoder: MultistreamDecoder,
    order: &'static [usize],
    gain: f32,
    interleaved: Vec<f32>,
}

impl Opus {
    pub fn new(header: &[u8]) -> Result<Self, String> {
        let damaged = || "its Opus header is damaged".to_owned();
        let (fixed, mapping) = header.split_first_chunk::<19>().ok_or_else(damaged)?;
        let [.., channels, _, _, _, _, _, _, gain_low, gain_high, family] = *fixed;
        let order = *WAV_ORDER.get(usize::from(channels).wrapping_sub(1)).ok_or_else(damaged)?;
        let table = match family {
            0 => ChannelMappingTable {
                channels,
                stream_count: 1,
                coupled_count: channels - 1,
                mapping: (0..channels).collect(),
            },
            _ => ChannelMappingTable::parse(family, channels, mapping).ok_or_else(damaged)?,
        };
        let decibels = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Self {
            decoder: MultistreamDecoder::new(RATE, table).map_err(|_| damaged())?,
            order,
            gain: 10f32.powf(decibels / 20.0),
            interleaved: vec![0.0; MAX_PACKET_FRAMES * order.len()],
        })
    }

    /// The encoder's delay is left in.
    pub fn decode(&mut self, packet: &Packet, planes: &mut Vec<Vec<f32>>) -> Result<(), String> {
        let decoded = self.decoder.decode(&packet.data, MAX_PACKET_FRAMES, &mut self.interleaved);
        let frames = decoded.map_err(|cause| format!("its Opus audio is damaged: {cause}"))?;
        let end = frames.saturating_sub(packet.trim_end.get() as usize);

        let channels = self.order.len();
        let kept = self.interleaved[..end * channels].chunks_exact(channels);
        planes.resize(channels, Vec::new());
        for (plane, &channel) in planes.iter_mut().zip(self.order) {
            plane.clear();
            plane.extend(kept.clone().map(|frame| frame[channel] * self.gain));
        }
        Ok(())
    }
}
