//! A transfer curve, with its points to drag. A double click adds one.

use egui::{Align2, Rangef, Ui, pos2, remap, remap_clamp};
use patchcue_tools::edit::envelope::Shape;
use patchcue_tools::edit::{Slot, nodes, travel};

use super::Pad;
use crate::theme;

fn span(values: impl Iterator<Item = f32>) -> Rangef {
    let [low, high] = crate::plot::extremes(&Vec::from_iter(values));
    if low > high { Rangef::new(0.0, 1.0) } else { Rangef::new(low.min(0.0), high.max(low + 1.0)) }
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let list = Slot::new(pad.id, "points");
    let area = pad.inner();
    let part = |index, name| pad.input_at(&list.index(index).key(name));
    let inputs: Vec<_> = (0..128).map_while(|index| Some([part(index, "x")?, part(index, "y")?])).collect();
    let points: Vec<_> = inputs.iter().map(|pair| pair.each_ref().map(|input| pad.value(input))).collect();
    let [xs, ys] = pad.steady(ui, [0, 1].map(|axis| span(points.iter().map(|point| point[axis]))));
    let heights = Rangef::new(area.bottom(), area.top());
    let place = |[x, y]: [f32; 2]| pos2(remap(x, xs, area.x_range()), remap(y, ys, heights));
    let value = |at: egui::Pos2| [remap_clamp(at.x, area.x_range(), xs), remap_clamp(at.y, heights, ys)];

    let mut sorted = points.clone();
    sorted.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let bend = if pad.choice("curve")? == "Exponential" { "Exp" } else { "Line" };
    let between = sorted.windows(2).flat_map(|pair| {
        let [x0, y0] = pair[0];
        let [x1, y1] = pair[1];
        (0..=16)
            .map(|step| step as f32 / 16.0)
            .map(move |t| [x0 + (x1 - x0) * t, Shape { kind: bend, from: y0, to: y1, bend: 0.0 }.level(t)])
    });
    let line = sorted
        .first()
        .map(|first| [xs.min, first[1]])
        .into_iter()
        .chain(between)
        .chain(sorted.last().map(|last| [xs.max, last[1]]));
    pad.level_line(place([0.0; 2]).y);
    pad.curve(line.map(place).collect(), place([0.0; 2]).y, theme::CONTROL);
    pad.mark(place([pad.number("input"), 0.0]).x, "");
    pad.note(Align2::LEFT_TOP, &travel::round(ys.max).to_string());
    pad.note(Align2::RIGHT_BOTTOM, &travel::round(xs.max).to_string());

    if let Some([x, y]) = pad.double_click(ui).map(value) {
        pad.add_record("points", nodes::curve_point(travel::round(x), travel::round(y)));
    }
    for (index, (pair, &at)) in inputs.iter().zip(&points).enumerate() {
        if let Some(to) = pad.handle(ui, &format!("point {index}"), place(at), theme::CONTROL) {
            for (input, value) in pair.iter().zip(value(to)) {
                pad.set(input, value);
            }
        }
    }
    Some(())
}
