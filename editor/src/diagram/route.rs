//! Leading wires round nodes.
//!
//! A wire is a plain curve unless that crosses a node. Then it takes the shortest way with the fewest
//! turns, along lines that run just clear of the nodes' edges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::{Diagram, WireLine, curve};

/// A larger patch keeps plain curves, since routing is done again on each frame of a drag.
const MOST_NODES: usize = 256;
/// A wire with more nodes than this about it does too.
const MOST_NEAR: usize = 64;
/// How far aside a wire looks for a way.
const REACH: Vec2 = vec2(30.0, 120.0);
/// The length that a turn counts as.
const TURN: f32 = 60.0;
const RADIUS: f32 = 20.0;

impl Diagram {
    /// `before` is the diagram that this replaces, whose routes hold if nothing has moved.
    pub fn route(&mut self, before: &Self) {
        if self.nodes.len() > MOST_NODES {
            return;
        }
        let rects = Vec::from_iter(self.nodes.values().map(|node| node.rect));
        let is_unmoved = before.nodes.values().map(|node| node.rect).eq(rects.iter().copied())
            && before
                .wires
                .iter()
                .map(|wire| before.ends(wire))
                .eq(self.wires.iter().map(|wire| self.ends(wire)));
        for index in 0..self.wires.len() {
            self.wires[index].detour = if is_unmoved {
                before.wires[index].detour.clone()
            } else {
                self.detour(&self.wires[index], &rects)
            };
        }
    }

    fn detour(&self, wire: &WireLine, rects: &[Rect]) -> Option<Arc<[Pos2]>> {
        let [from, to] = self.ends(wire);
        let bounds = self.wire_bounds(wire).expand2(REACH);
        let near = Vec::from_iter(rects.iter().copied().filter(|rect| rect.intersects(bounds)));
        let plain = curve([from, to], 1.0);
        let crosses =
            |rect: &Rect| plain.windows(2).any(|pair| rect.shrink(1.0).intersects(Rect::from_points(pair)));
        if near.len() > MOST_NEAR || !near.iter().any(crosses) {
            return None;
        }
        // Wires from different nodes keep to different tracks, so that they can be told apart.
        let margin = vec2(10.0, 5.0) + vec2(4.0, 2.0) * (wire.from.0 % 3) as f32;
        let ends = [from + vec2(margin.x, 0.0), to - vec2(margin.x, 0.0)];
        let way = Grid::new(ends, &near, rects, margin).shortest_way(ends)?;
        Some(rounded(&[&[from], &way[..], &[to]].concat()).into())
    }
}

/// The lines that a wire can take.
struct Grid {
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// For each crossing, whether a node lies on the way to the next one rightwards, and downwards.
    blocked: Vec<[bool; 2]>,
}

impl Grid {
    fn new(ends: [Pos2; 2], near: &[Rect], all: &[Rect], margin: Vec2) -> Self {
        let [xs, ys] = [0, 1].map(|axis| {
            let corners = near.iter().flat_map(|rect| [rect.min - margin, rect.max + margin]).chain(ends);
            let mut lines = Vec::from_iter(corners.map(|corner| corner[axis]));
            lines.sort_by(f32::total_cmp);
            lines.dedup();
            lines
        });
        let mut blocked = vec![[false; 2]; xs.len() * ys.len()];
        for rect in all.iter().map(|rect| rect.expand(3.0)) {
            let within = |lines: &[f32], axis: usize| {
                lines.partition_point(|&line| line <= rect.min[axis])
                    ..lines.partition_point(|&line| line < rect.max[axis])
            };
            let columns = within(&xs, 0);
            let rows = within(&ys, 1);
            for row in rows.start.saturating_sub(1)..rows.end {
                for column in columns.start.saturating_sub(1)..columns.end {
                    let [rightwards, downwards] = &mut blocked[row * xs.len() + column];
                    *rightwards |= rows.contains(&row);
                    *downwards |= columns.contains(&column);
                }
            }
        }
        Self { xs, ys, blocked }
    }

    fn point(&self, crossing: usize) -> Pos2 {
        pos2(self.xs[crossing % self.xs.len()], self.ys[crossing / self.xs.len()])
    }

    /// The crossings next to one, each with the axis of the step there.
    fn neighbours(&self, crossing: usize) -> impl Iterator<Item = (usize, usize)> {
        let width = self.xs.len();
        let is_open = |from: usize, axis: usize| !self.blocked[from][axis];
        [
            (crossing % width + 1 < width && is_open(crossing, 0)).then(|| (crossing + 1, 0)),
            (!crossing.is_multiple_of(width) && is_open(crossing - 1, 0)).then(|| (crossing - 1, 0)),
            (crossing + width < self.blocked.len() && is_open(crossing, 1)).then(|| (crossing + width, 1)),
            (crossing >= width && is_open(crossing - width, 1)).then(|| (crossing - width, 1)),
        ]
        .into_iter()
        .flatten()
    }

    /// By A*. A state is twice a crossing, plus the axis along which it was reached.
    fn shortest_way(&self, ends: [Pos2; 2]) -> Option<Vec<Pos2>> {
        let line = |lines: &[f32], at: f32| lines.partition_point(|&line| line < at);
        let [start, goal] = ends.map(|end| line(&self.ys, end.y) * self.xs.len() + line(&self.xs, end.x));
        let distance = |a: Pos2, b: Pos2| (a.x - b.x).abs() + (a.y - b.y).abs();
        let mut costs = vec![f32::INFINITY; 2 * self.blocked.len()];
        let mut came_from = vec![None; costs.len()];
        costs[2 * start] = 0.0;
        let mut open = BinaryHeap::from([Reverse((0, 2 * start))]);
        while let Some(Reverse((_, state))) = open.pop() {
            if state / 2 == goal {
                let states = std::iter::successors(Some(state), |&state| came_from[state]);
                let mut way = Vec::from_iter(states.map(|state| self.point(state / 2)));
                way.reverse();
                return Some(way);
            }
            for (next, axis) in self.neighbours(state / 2) {
                let turns = usize::from(axis != state % 2) + usize::from(next == goal && axis == 1);
                let cost =
                    costs[state] + distance(self.point(state / 2), self.point(next)) + TURN * turns as f32;
                if cost < costs[2 * next + axis] {
                    costs[2 * next + axis] = cost;
                    came_from[2 * next + axis] = Some(state);
                    open.push(Reverse((
                        (cost + distance(self.point(next), ends[1])) as u64,
                        2 * next + axis,
                    )));
                }
            }
        }
        None
    }
}

/// A way of level and upright steps, with its corners rounded.
fn rounded(way: &[Pos2]) -> Vec<Pos2> {
    let turns = way.windows(3).filter(|three| (three[0].y == three[1].y) != (three[1].y == three[2].y));
    let corners =
        Vec::from_iter([way[0]].into_iter().chain(turns.map(|three| three[1])).chain([way[way.len() - 1]]));
    let arcs = corners.windows(3).flat_map(|three| {
        let corner = three[1];
        let [before, after] =
            [three[0], three[2]].map(|other| corner.lerp(other, (RADIUS / corner.distance(other)).min(0.5)));
        (0..=6)
            .map(|step| step as f32 / 6.0)
            .map(move |t| before.lerp(corner, t).lerp(corner.lerp(after, t), t))
    });
    let mut points = Vec::from_iter([way[0]].into_iter().chain(arcs).chain([way[way.len() - 1]]));
    points.dedup_by(|a, b| a.distance(*b) < 0.1);
    points
}
