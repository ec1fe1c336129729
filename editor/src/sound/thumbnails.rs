//! A small picture of each node's own output, from one voice with a tap on every node.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use patchcue_graph::{Action, Event, Scratch, Voice};
use patchcue_nodes::{BLOCK, Level, SILENCE};
use patchcue_tools::Recording;
use patchcue_tools::analysis::Analyser;

use super::{RATE, Snapshot};
use crate::plot::{Outline, extremes};
use crate::tab::Tab;

const COLUMNS: usize = 150;
/// For the timeline, and the pictures of clips.
const TRACE_COLUMNS: usize = 1200;
/// The most columns that are gathered for all nodes together, which a short sound's picture is cut from.
const MOST_GATHERED: usize = 500_000;
/// A small picture may leave out what is below this share of its node's peak.
const FAINT: f32 = 0.01;
/// The frames that are kept whole, to show the wave of a sound that is too even for an outline.
const WINDOW: usize = 2048;
/// A huge patch gets pictures of its start alone.
const BUDGET: Duration = Duration::from_millis(400);

/// The kinds whose picture in the inspector is their spectrum, and how many such nodes are measured.
const SPECTRAL_KINDS: [&str; 3] = ["Body", "Water", "Friction"];
const MOST_SPECTRA: usize = 32;
/// A spectrum is that of this many frames from the node's first sound on.
const SPECTRUM_FRAMES: usize = RATE as usize / 2;
const SPECTRUM_WINDOW: usize = 4096;

/// A node, or a parameter of a subpatch, whose output is drawn.
pub struct Tap {
    pub id: String,
    has_spectrum: bool,
}

impl Tap {
    pub fn all(tab: &Tab) -> Vec<Self> {
        let mut spectra = 0;
        let nodes = tab.patch.nodes.iter().map(|(id, node)| {
            let has_spectrum = SPECTRAL_KINDS.contains(&&*node.kind) && spectra < MOST_SPECTRA;
            spectra += usize::from(has_spectrum);
            Self { id: id.clone(), has_spectrum }
        });
        let params = tab.patch.params.keys().filter(|_| tab.context.outer.is_some());
        nodes.chain(params.map(|name| Self { id: format!("${name}"), has_spectrum: false })).collect()
    }
}

/// What is kept of a tap's output.
#[derive(Clone, Default)]
struct Gathered {
    outline: Outline,
    window: Vec<f32>,
    for_spectrum: Vec<f32>,
}

#[derive(Default)]
pub struct Thumbnails {
    pub spectra: HashMap<String, Vec<f32>>,
    pub outlines: HashMap<String, Outline>,
    pub traces: HashMap<String, Outline>,
    /// How much of the play the traces cover.
    pub trace_seconds: f32,
    /// The length of each clip.
    pub seconds: HashMap<String, f32>,
}

/// The traces cover `seconds`, and the small pictures the first `shown` of that.
pub fn draw(
    snapshot: &Snapshot,
    taps: &[Tap],
    [seconds, shown]: [f32; 2],
    fires_triggers: bool,
) -> Option<Thumbnails> {
    let ids = Vec::from_iter(taps.iter().map(|tap| tap.id.clone()));
    let plan = Arc::new(snapshot.compile(RATE, &ids).ok()?);
    let mut scratch = Scratch::new(&plan, Level::new());
    let mut voice = Voice::new(plan.clone());
    voice.start(snapshot.audition.seed);
    let audition = &snapshot.audition;
    let block_seconds = BLOCK as f32 / RATE as f32;
    let blocks = ((seconds * RATE as f32) as usize).div_ceil(BLOCK).max(1);
    let gathered = (MOST_GATHERED / ids.len().max(1)).clamp(COLUMNS, 8 * TRACE_COLUMNS);
    let part = BLOCK / (gathered / blocks + 1).next_power_of_two().min(BLOCK);
    let started = Instant::now();
    let mut thumbnails = Thumbnails::default();
    let window_start = ((shown / block_seconds) as usize / 8).min(RATE as usize / 4 / BLOCK);
    let mut traces = vec![Gathered::default(); ids.len()];
    for block in (0..blocks).take_while(|_| started.elapsed() < BUDGET) {
        for (param, name) in plan.params().keys().enumerate() {
            if let Some(value) = audition.value(name, thumbnails.trace_seconds)
                && (block == 0 || audition.trial.lanes.contains_key(name))
            {
                voice.set_at_once(param, value);
            }
        }
        thumbnails.trace_seconds += block_seconds;
        let triggers = (0..plan.triggers().len())
            .filter(|_| fires_triggers && block == 0)
            .map(|trigger| Action::Trigger { trigger, velocity: 1.0 });
        let release = (block == (audition.hold() * RATE as f32) as usize / BLOCK).then_some(Action::Release);
        let events: Vec<_> = triggers.chain(release).map(|action| Event { frame: 0, action }).collect();
        voice.render(&mut scratch, 1.0, &events);
        for (tap, Gathered { outline, window, for_spectrum }) in traces.iter_mut().enumerate() {
            let Some(frames) = voice.tap(&scratch, tap).map(|[left, _]| left.to_block()) else { continue };
            outline.0.extend(frames.frames().chunks(part).map(extremes));
            if block >= window_start && window.len() < WINDOW {
                window.extend(frames.frames());
            }
            let has_begun = || !for_spectrum.is_empty() || extremes(frames.frames())[1] > SILENCE;
            if taps[tap].has_spectrum && for_spectrum.len() < SPECTRUM_FRAMES && has_begun() {
                for_spectrum.extend(frames.frames());
            }
        }
    }
    for (tap, (id, Gathered { mut outline, window, for_spectrum })) in ids.iter().zip(traces).enumerate() {
        if !for_spectrum.is_empty() {
            thumbnails.spectra.insert(id.clone(), spectrum(for_spectrum));
        }
        let (trace, picture) = match plan.tapped_clip(tap) {
            Some(clip) => {
                thumbnails.seconds.insert(id.clone(), clip.frames() as f32 / clip.rate());
                let trace = Outline::of(clip.channels()[0].samples(), TRACE_COLUMNS);
                let picture = trace.resized(COLUMNS);
                (trace, picture)
            }
            None => {
                let trace = outline.resized(TRACE_COLUMNS.min(outline.0.len()));
                outline
                    .0
                    .truncate((outline.0.len() as f32 * shown / thumbnails.trace_seconds).ceil() as usize);
                let wave = few_cycles(&window).filter(|_| is_even(&outline));
                (trace, wave.unwrap_or_else(|| without_silent_end(outline)))
            }
        };
        thumbnails.traces.insert(id.clone(), trace);
        thumbnails.outlines.insert(id.clone(), picture);
    }
    Some(thumbnails)
}

/// The highest levels in equal spans of octaves, tilted so that pink noise is level.
fn spectrum(samples: Vec<f32>) -> Vec<f32> {
    const ROWS: usize = 300;
    const TILT: f32 = 30.0 / ROWS as f32;
    let centres = (0..samples.len()).step_by(SPECTRUM_WINDOW / 2).map(|frame| frame + SPECTRUM_WINDOW / 4);
    let sound = Recording { samples, channels: 1, rate: RATE, is_cut_short: false };
    let falling = Analyser::new(SPECTRUM_WINDOW, RATE, ROWS, 20.0..=20_000.0).levels(&sound, centres);
    let tilted = falling.into_iter().rev().enumerate().map(|(row, level)| level + TILT * row as f32);
    let levels = Vec::from_iter(tilted);
    let [_, highest] = extremes(&levels);
    levels.into_iter().map(|level| (level - highest).max(-120.0)).collect()
}

/// A click in a long cue would otherwise be one line at the left. It is cut to a quarter at a time, so that
/// short sounds mostly share an axis, and show which is later.
fn without_silent_end(mut outline: Outline) -> Outline {
    let least = FAINT * outline.peak();
    if let Some(last) = outline.0.iter().rposition(|[low, high]| high.max(-low) > least) {
        while outline.0.len() / 4 > last + 8 {
            outline.0.truncate(outline.0.len() / 4);
        }
    }
    outline.resized(COLUMNS)
}

/// Whether its outline is a plain bar, at least until a release could end it.
fn is_even(outline: &Outline) -> bool {
    let heights = outline.resized(COLUMNS / 8).0.into_iter().map(|[low, high]| high - low);
    let [least, most] = extremes(&Vec::from_iter(heights.take(COLUMNS / 8 - 2)));
    least > 0.6 * most
}

fn few_cycles(window: &[f32]) -> Option<Outline> {
    // A cycle needs a real dip, or the breath in a voice would count as many.
    let dip = 0.3 * extremes(window)[0].min(0.0);
    let mut has_dipped = false;
    let mut rises = (0..window.len()).filter(|&frame| {
        has_dipped |= window[frame] <= dip;
        window[frame] > 0.0 && std::mem::take(&mut has_dipped)
    });
    let first = rises.next()?;
    let last = rises
        .enumerate()
        .find(|&(cycle, frame)| cycle >= 3 && frame - first >= COLUMNS / 2)
        .map_or(window.len() - 1, |(_, frame)| frame);
    let steps = window[first..=last].windows(2).map(extremes).collect();
    Some(Outline(steps)).map(|steps| steps.resized(steps.0.len().min(COLUMNS)))
}
