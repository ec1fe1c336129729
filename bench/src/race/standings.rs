//! The tables of a race.

use super::{Peer, Race};
use crate::table::{Table, Target, number};
use crate::vectors::Vectors;

/// Whom a lead is over.
#[derive(Clone, Copy, PartialEq)]
enum Rivals {
    /// The peers with their own building blocks.
    Stock,
    ByHand,
}

/// The results for one sound.
pub struct Standing {
    pub sound: &'static str,
    /// Patchcue's cost with each width of vector.
    pub own: Vec<f64>,
    /// The cost of each peer's fastest form, if it has any.
    pub peers: Vec<(Peer, Option<f64>)>,
}

impl Standing {
    fn lead(&self, column: usize, rivals: Rivals) -> Option<f64> {
        let field =
            self.peers.iter().filter(|(peer, _)| (*peer == Peer::FaustCustom) == (rivals == Rivals::ByHand));
        Some(field.filter_map(|(_, cost)| *cost).reduce(f64::min)? / self.own[column])
    }
}

pub fn print(race: &Race, standings: &[Standing], vectors: &[Vectors], peers: &[Peer]) {
    let names = vectors.iter().map(|vectors| vectors.name()).chain(peers.iter().map(|peer| peer.name()));
    let mut costs = Table::new(["Sound"].into_iter().chain(names).chain(["Lead, stock", "Lead, by hand"]));
    for standing in standings {
        let mut row = vec![standing.sound.to_owned()];
        row.extend(standing.own.iter().copied().map(number));
        row.extend(standing.peers.iter().map(|(_, cost)| cost.map(number).unwrap_or_default()));
        let leads = [Rivals::Stock, Rivals::ByHand].map(|rivals| standing.lead(0, rivals));
        row.extend(leads.map(|lead| lead.map(|lead| number(lead) + "×").unwrap_or_default()));
        costs.row(row);
    }
    costs.print(&format!("### {}\n\nNanoseconds for each voice and frame.", race.title));
    print_leads(race, standings, vectors);
}

fn print_leads(race: &Race, standings: &[Standing], vectors: &[Vectors]) {
    let mut table = Table::of_figures();
    for (rivals, whom) in [(Rivals::Stock, "stock peers"), (Rivals::ByHand, "Faust by hand")] {
        for (column, &vectors) in vectors.iter().enumerate() {
            let leads: Vec<f64> =
                standings.iter().filter_map(|standing| standing.lead(column, rivals)).collect();
            let Some(least) = leads.iter().copied().reduce(f64::min) else { break };
            let mean = leads.iter().product::<f64>().powf(1.0 / leads.len() as f64);
            let name = format!("Lead over {whom}, {}", vectors.name());

            let aim = race.mean_leads.iter().find(|(of, _)| *of == vectors && rivals == Rivals::Stock);
            let target = aim.map_or(Target::None, |&(_, lead)| Target::AtLeast(lead));
            table.figure(&format!("{name}, geometric mean"), mean, "×", target);

            let aim = race.least_lead.filter(|_| vectors == Vectors::Avx512);
            table.figure(&format!("{name}, least"), least, "×", aim.map_or(Target::None, Target::AtLeast));
        }
    }
    table.print("");
}
