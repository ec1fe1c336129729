use std::sync::Arc;

use patchcue_graph::Plan;
use rayon::prelude::*;

use super::{Cost, Levels, Meter};
use crate::error::gather;
use crate::recording::channels_of;
use crate::script::Script;
use crate::{Error, Play, Progress};

/// All that is measured of one play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// Its length, peak and loudness, after the limiter.
    pub levels: Levels,
    /// What its voice takes.
    pub cost: Cost,
}

/// Measures each play to its end, on all cores and in flat memory.
pub fn inspect(plays: &[(Arc<Plan>, Play)], progress: &Progress) -> Result<Vec<Inspection>, Error> {
    let part = progress.part(plays.len());
    let one = |(plan, play): &(Arc<Plan>, Play)| {
        let seconds = Script::new(plan, play).least_length(&part)?;
        let mut meter = Meter::new(channels_of(plan), plan.rate(), true)?;
        part.over(seconds, plan, &mut |samples| meter.add(samples), |sink| {
            play.stream_whole(plan, &part, sink)
        })?;
        Ok(Inspection { levels: meter.finish()?, cost: Cost::measure(plan, play) })
    };
    gather(plays.par_iter().map(one).collect())
}
