use crate::Recording;

/// The lowest and the highest sample of one channel in each of `columns` equal spans. Neighbours share
/// a sample, so that they join up when drawn.
pub fn waveform(recording: &Recording, channel: usize, columns: usize) -> Vec<[f32; 2]> {
    let frames = recording.frames();
    let edge = |column: usize| (column as u64 * frames as u64 / columns as u64) as usize;
    let extremes = |column: usize| {
        let span = edge(column)..(edge(column + 1) + 1).min(frames);
        let samples = span.map(|frame| recording.samples[frame * recording.channels + channel]);
        samples.map(|sample| [sample; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    };
    (0..columns).map(extremes).collect()
}
