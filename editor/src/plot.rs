//! Waveforms, small and large.

use egui::epaint::Vertex;
use egui::{Color32, Mesh, Painter, Rangef, Rect, pos2};

/// All of a texture.
pub const WHOLE_IMAGE: Rect = Rect { min: pos2(0.0, 0.0), max: pos2(1.0, 1.0) };

/// The lowest and highest sample in each of a run of equal spans of time.
#[derive(Clone, Default)]
pub struct Outline(pub Vec<[f32; 2]>);

impl Outline {
    pub fn of(samples: &[f32], columns: usize) -> Self {
        let each: Vec<_> = samples.chunks(samples.len().div_ceil(columns * 8).max(1)).map(extremes).collect();
        Self(each).resized(columns)
    }

    pub fn resized(&self, columns: usize) -> Self {
        let count = self.0.len();
        let column = |index: usize| {
            let first = index * count / columns;
            extremes(self.0[first..((index + 1) * count / columns).max(first + 1)].as_flattened())
        };
        Self((0..columns).filter(|_| count > 0).map(column).collect())
    }

    /// How far it gets from zero.
    pub fn peak(&self) -> f32 {
        let span = self.span();
        span.max.max(-span.min)
    }

    /// The values that it reaches, and zero.
    pub fn span(&self) -> Rangef {
        let [low, high] = extremes(self.0.as_flattened());
        Rangef::new(low.min(0.0), high.max(0.0).max(low + 1e-4))
    }
}

pub fn extremes(samples: &[f32]) -> [f32; 2] {
    let wider =
        |[low, high]: [f32; 2], &x: &f32| [if x < low { x } else { low }, if x > high { x } else { high }];
    samples.iter().fold([f32::MAX, f32::MIN], wider)
}

/// Fills the band between the extremes, which is at least a pixel thick.
pub fn outline(painter: &Painter, rect: Rect, outline: &Outline, span: Rangef, color: Color32) {
    // More columns than pixels would shimmer, and hundreds of nodes may be in view.
    let columns = outline.0.len().min((rect.width() * painter.pixels_per_point() * 0.6) as usize);
    let pitch = rect.width() / (columns.max(2) - 1) as f32;
    let scale = rect.height() / span.span();
    let y = |value: f32| (rect.bottom() - (value - span.min) * scale).max(rect.top()).min(rect.bottom());
    let mut mesh = Mesh::default();
    mesh.reserve_vertices(4 * columns);
    mesh.reserve_triangles(6 * columns);
    for (index, [low, high]) in outline.resized(columns).0.into_iter().enumerate() {
        let vertex = |y, color| Vertex::untextured(pos2(rect.left() + pitch * index as f32, y), color);
        // The outer pair is clear, to smooth the edges.
        let top = y(high);
        let bottom = y(low);
        let clear = Color32::TRANSPARENT;
        mesh.vertices.extend([
            vertex(top - 1.0, clear),
            vertex(top, color),
            vertex(bottom, color),
            vertex(bottom + 1.0, clear),
        ]);
    }
    for left in (0..4 * columns.saturating_sub(1) as u32).step_by(4) {
        mesh.indices
            .extend([0, 1, 4, 1, 4, 5, 1, 2, 5, 2, 5, 6, 2, 3, 6, 3, 6, 7].map(|corner| left + corner));
    }
    painter.add(mesh);
}
