//! Keeping nodes off each other. A node grows as its values are set, and a file holds only its corner.
//!
//! What it would cover moves down, and a frame grows with what it holds. That changes only the picture,
//! so a patch opens unedited. The next edit of the layout writes it down.

use egui::{Rect, Vec2, vec2};

use super::{Diagram, HEADER};

const GAP: f32 = 10.0;

/// A node, or a frame with all that it holds.
struct Item {
    nodes: Vec<usize>,
    frames: Vec<usize>,
    rect: Rect,
    /// The least that it covered where the patch has it.
    written: Rect,
}

impl Diagram {
    pub fn settle(&mut self) {
        let item = |(index, rect): (usize, Rect)| Item {
            nodes: vec![index],
            frames: Vec::new(),
            rect,
            written: rect.with_max_y(rect.top() + HEADER),
        };
        let mut items = Vec::from_iter(self.nodes.values().map(|node| node.rect).enumerate().map(item));
        let mut inner_first = Vec::from_iter(self.frames.iter().copied().enumerate());
        inner_first.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));
        for (frame, written) in inner_first {
            let is_held = |item: &mut Item| match item.frames.is_empty() {
                true => written.contains(item.written.min + Vec2::splat(8.0)),
                false => written.contains_rect(item.written),
            };
            let mut held = Vec::from_iter(items.extract_if(.., is_held));
            self.push_apart(&mut held);
            let bottom = held.iter().map(|item| item.rect.bottom() + GAP).fold(written.bottom(), f32::max);
            self.frames[frame].max.y = bottom;
            items.push(Item {
                nodes: held.iter().flat_map(|item| &item.nodes).copied().collect(),
                frames: held.iter().flat_map(|item| &item.frames).copied().chain([frame]).collect(),
                rect: self.frames[frame],
                written,
            });
        }
        self.push_apart(&mut items);
    }

    fn push_apart(&mut self, items: &mut [Item]) {
        items.sort_by(|a, b| a.rect.top().total_cmp(&b.rect.top()));
        // The earlier items that still reach this far down.
        let mut above: Vec<usize> = Vec::new();
        for index in 0..items.len() {
            let item = &items[index];
            above.retain(|&other| items[other].rect.bottom() + GAP > item.rect.top());
            let is_in_the_way = |other: &&Item| {
                // A frame may be drawn across anything on purpose.
                let is_meant =
                    item.frames.len() + other.frames.len() > 0 && other.written.intersects(item.written);
                other.rect.x_range().intersects(item.rect.x_range()) && !is_meant
            };
            let floor = above
                .iter()
                .map(|&other| &items[other])
                .filter(is_in_the_way)
                .map(|other| other.rect.bottom() + GAP);
            let shift = vec2(0.0, floor.fold(item.rect.top(), f32::max) - item.rect.top());
            for &node in &item.nodes {
                self.nodes[node].rect = self.nodes[node].rect.translate(shift);
            }
            for &frame in &item.frames {
                self.frames[frame] = self.frames[frame].translate(shift);
            }
            items[index].rect = item.rect.translate(shift);
            above.push(index);
        }
    }
}
