//! Waveforms, small and large.

use egui::{Color32, Mesh, Painter, Rangef, Rect, pos2};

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
    let y = |value: f32| egui::remap_clamp(value, span, Rangef::new(rect.bottom(), rect.top()));
    let mut mesh = Mesh::default();
    for (index, &[low, high]) in outline.0.iter().enumerate() {
        let x = rect.left() + rect.width() * index as f32 / (outline.0.len().max(2) - 1) as f32;
        // The outer pair is clear, to smooth the edges.
        for (y, color) in [
            (y(high) - 1.0, Color32::TRANSPARENT),
            (y(high), color),
            (y(low), color),
            (y(low) + 1.0, Color32::TRANSPARENT),
        ] {
            mesh.colored_vertex(pos2(x, y), color);
        }
        for corner in (4 * index as u32..).take(if index > 0 { 3 } else { 0 }) {
            mesh.add_triangle(corner - 4, corner - 3, corner);
            mesh.add_triangle(corner - 3, corner, corner + 1);
        }
    }
    painter.add(mesh);
}
