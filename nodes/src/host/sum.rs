use crate::prelude::*;

fields! {
    /// The signals to add.
    ITEMS = Field::audio("items").form(Form::Signals);
}

/// The step that the compiler makes of an input written as a list.
pub static SUM: Kind = Kind::new::<Sum>("Sum", Category::Routing, FIELDS).pure();

struct Sum {
    items: Vec<Port>,
    /// Its items have a range, as a subpatch's parameter does.
    clamps: bool,
    /// That leaves out zero, so it outlasts its source.
    is_endless: bool,
}

impl Kernel for Sum {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let items: Vec<_> = setup.signals(ITEMS).iter().map(|[port, _]| *port).collect();
        let clamps = items.iter().any(|item| (item.min, item.max) != (ITEMS.min, ITEMS.max));
        Ok(Self { clamps, is_endless: items.iter().any(|item| item.min > 0.0 || item.max < 0.0), items })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        self.items.iter().fold(Bounds::ZERO, |sum, &item| sum.plus(setup.bounds(item)))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let mut sums = [Vector::splat(simd, 0.0); VECTORS];
        let mut steady_sum = 0.0;
        let mut is_steady = true;
        let mut is_settled = true;
        let mut life = Life::Finished;
        for &item in &self.items {
            let item = io.input(Port { is_level: false, ..item });
            is_settled &= item.is_settled;
            life = life.or(item.life);
            let Some(block) = item.block else {
                steady_sum += item.value;
                continue;
            };
            is_steady = false;
            for (i, sum) in sums.iter_mut().enumerate() {
                // What reads a sum holds it to a range.
                *sum += if self.clamps { item.vector(simd, i) } else { block.vector(simd, i) };
            }
        }
        if is_settled {
            io.set_settled(0, steady_sum);
        } else if is_steady {
            io.set_steady(0, steady_sum);
        } else {
            let out = io.output(0);
            for (i, sum) in sums.iter().enumerate() {
                out.set(i, *sum + steady_sum);
            }
        }
        if self.is_endless { Life::Endless } else { life }
    }
}
