use std::sync::Arc;

use patchcue_graph::Voice;

use super::sender::CommandSender;
use crate::link::{CueSlot, Message};
use crate::render::{NewVoice, PoolLists};

/// Makes and sends as many voices as a cue's plays lack.
pub fn top_up(cue: &CueSlot, sender: &CommandSender) {
    let Some(version) = &*cue.version.load() else { return };
    while let Some(made) = version.supply.claim() {
        let places = version.supply.places_for(made);
        sender.send(Message::NewVoice(Box::new(NewVoice {
            cue: cue.index,
            voice: Some((Box::new(Voice::new(version.plan.clone())), Arc::clone(version))),
            places: (places > version.supply.places_for(made - 1)).then(|| PoolLists::new(places)),
        })));
    }
}
