//! The tables of a race.

use super::{Peer, Race};
use crate::table::{Table, Target, number};
use crate::vectors::Vectors;

/// Whom a lead is over: the peers with their own building blocks, and those with custom DSP too.
const FIELDS: [(&str, bool); 2] = [("stock", false), ("all", true)];

/// The results for one sound.
pub struct Standing {
    pub sound: &'static str,
    /// Patchcue's cost with each width of vector.
    pub own: Vec<f64>,
    /// The cost of each peer's fastest form, if it has any.
    pub peers: Vec<(Peer, Option<f64>)>,
}

impl Standing {
    fn lead(&self, column: usize, with_custom: bool) -> Option<f64> {
        let field = self.peers.iter().filter(|(peer, _)| with_custom || *peer != Peer::FaustCustom);
        Some(field.filter_map(|(_, cost)| *cost).reduce(f64::min)? / self.own[column])
    }
}

pub fn print(race: &Race, standings: &[Standing], vectors: &[Vectors], peers: &[Peer]) {
    let names = vectors.iter().map(|vectors| vectors.name()).chain(peers.iter().map(|peer| peer.name()));
    let mut costs = Table::new(["Sound"].into_iter().chain(names).chain(["Lead, stock", "Lead, all"]));
    for standing in standings {
        let mut row = vec![standing.sound.to_owned()];
        row.extend(standing.own.iter().copied().map(number));
        row.extend(standing.peers.iter().map(|(_, cost)| cost.map(number).unwrap_or_default()));
        let leads = FIELDS.map(|(_, with_custom)| standing.lead(0, with_custom));
        row.extend(leads.map(|lead| lead.map(|lead| number(lead) + "×").unwrap_or_default()));
        costs.row(row);
    }
    costs.print(&format!("### {}\n\nNanoseconds for each voice and frame.", race.title));

    let mut leads = Table::of_figures();
    for (field, with_custom) in FIELDS {
        for (column, &vectors) in vectors.iter().enumerate() {
            let each: Vec<f64> =
                standings.iter().filter_map(|standing| standing.lead(column, with_custom)).collect();
            let Some(least) = each.iter().copied().reduce(f64::min) else { break };
            let mean = each.iter().product::<f64>().powf(1.0 / each.len() as f64);
            let target = race.mean_leads.iter().find(|(of, _)| *of == vectors);
            let target = target.map_or(Target::None, |&(_, lead)| Target::AtLeast(lead));
            let name = format!("Lead over {field} peers, {}", vectors.name());
            leads.figure(&format!("{name}, geometric mean"), mean, "×", target);
            if vectors == Vectors::Avx512 {
                leads.figure(&format!("{name}, least"), least, "×", Target::AtLeast(race.least_lead));
            }
        }
    }
    leads.print("");
}
