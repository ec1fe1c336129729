use crate::prelude::*;

fields! {
    /// The signals to add.
    ITEMS = Field::audio("items").form(Form::Signals);
}

/// The step that the compiler makes of an input written as a list.
pub static SUM: Kind = Kind::new::<Sum>("Sum", Category::Routing, FIELDS).pure();

struct Sum {
    items: Vec<Port>,
}

impl Kernel for Sum {
    type State = ();

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { items: setup.signals(ITEMS).iter().map(|[port, _]| *port).collect() })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        self.items.iter().fold(Bounds::ZERO, |sum, &item| sum.plus(setup.bounds(item)))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, (): &mut (), io: &mut Io) -> Life {
        let mut sums = [Vector::splat(simd, 0.0); VECTORS];
        let (mut is_steady, mut is_settled, mut life) = (true, true, Life::Finished);
        for &item in &self.items {
            let item = io.input(item);
            is_steady &= item.steady().is_some();
            is_settled &= item.is_settled;
            // One that is clamped away from zero stays there when its source ends.
            life = life.or(if item.min > 0.0 || item.max < 0.0 { Life::Endless } else { item.life });
            for (i, sum) in sums.iter_mut().enumerate() {
                *sum += item.vector(simd, i);
            }
        }
        if is_settled {
            io.set_settled(0, sums[0][0]);
        } else if is_steady {
            io.set_steady(0, sums[0][0]);
        } else {
            let out = io.output(0);
            for (i, sum) in sums.iter().enumerate() {
                out.set(i, *sum);
            }
        }
        life
    }
}
