use std::ops::Range;

use crate::prelude::*;

fields! {
    /// The signals to add.
    ITEMS = Field::audio("items").form(Form::Signals);
}

/// The step that the compiler makes of an input written as a list.
pub static SUM: Kind = Kind::new::<Sum>("Sum", Category::Routing, FIELDS).pure();

struct Sum {
    /// The ports of its items, which lie side by side.
    items: Range<usize>,
    /// The range that each is held to.
    min: f32,
    max: f32,
}

impl Sum {
    #[inline(always)]
    fn ports(&self) -> impl Iterator<Item = Port> {
        self.items.clone().map(|index| Port { index, min: self.min, max: self.max, is_level: false })
    }

    /// Whether it holds one item to a range, as for a subpatch's parameter.
    #[inline(always)]
    fn clamps(&self) -> bool {
        self.max < f32::INFINITY
    }

    /// A range that leaves out zero makes it outlast its items.
    #[inline(always)]
    fn life(&self, of_items: Life) -> Life {
        if self.min > 0.0 || self.max < 0.0 { Life::Endless } else { of_items }
    }
}

/// Writes two blocks plus `offset`, on top of what `out` holds if it `has_written`.
#[inline(always)]
fn add<S: Simd>(simd: S, [a, b]: [&Block; 2], offset: f32, has_written: bool, out: &mut Block) {
    for i in 0..VECTORS {
        let frames = a.vector(simd, i) + b.vector(simd, i) + offset;
        out.set(i, if has_written { out.vector(simd, i) + frames } else { frames });
    }
}

impl Kernel for Sum {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let items = setup.signals(ITEMS);
        let first = items.first().map_or(ITEMS.into(), |[port, _]| *port);
        Ok(Self { items: first.index..first.index + items.len(), min: first.min, max: first.max })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        self.ports().fold(Bounds::ZERO, |sum, item| sum.plus(setup.bounds(item)))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let mut steady_sum = 0.0;
        let mut is_settled = true;
        let mut life = Life::Finished;
        let mut curves = VectorSet::NONE;
        // Moving items are added in pairs. A pair waits for the next item, so that the steady ones go in with the last.
        let mut pair = [&Block::SILENT; 2];
        let mut waiting = 0;
        let mut has_written = false;
        for port in self.ports() {
            let item = io.input(port);
            is_settled &= item.is_settled;
            life = life.or(item.life);
            curves = curves.union(item.curves);
            let Some(block) = item.block else {
                steady_sum += item.value;
                continue;
            };
            if self.clamps() {
                io.pass_on(simd, 0, item);
                return self.life(life);
            }
            if waiting == pair.len() {
                add(simd, pair, 0.0, has_written, io.output(0));
                has_written = true;
                pair = [&Block::SILENT; 2];
                waiting = 0;
            }
            pair[waiting] = block;
            waiting += 1;
        }
        if waiting > 0 {
            add(simd, pair, steady_sum, has_written, io.output(0));
            io.set_curves(0, curves);
        } else if is_settled {
            io.set_settled(0, steady_sum);
        } else {
            io.set_steady(0, steady_sum);
        }
        self.life(life)
    }
}
