//! Feedback loops. No op reads a later one: a `Feedback` reads a wire that the voice writes, with what the
//! loop's `FeedbackSend` gave in the block before.

use std::ops::Range;

use patchcue_nodes::kinds::{feedback, feedback_send};
use patchcue_nodes::{Bounds, Kind, Problem};

use super::ops::{Channel, Channels, OpGraph, Tie};
use crate::Module;
use crate::limits::MAX_LOOPS;
use crate::module::Held;

/// One channel of a loop.
pub(super) struct LoopChannel {
    /// The `Feedback`, and its ops.
    pub node: usize,
    pub readers: Range<usize>,
    /// What they read.
    pub wire: usize,
    pub sent: Option<Tie>,
    /// What a live edit matches it by.
    pub key: u64,
}

/// The loops of the nodes that have been lowered.
#[derive(Default)]
pub(super) struct Loops {
    pub channels: Vec<LoopChannel>,
    count: usize,
}

impl Loops {
    /// Gives a node the port on which its loop comes back, if it is a `Feedback`.
    pub fn open(&mut self, module: &Module, node: usize, kind: &Kind, fields: &[Held], bay: &mut OpGraph) {
        if !std::ptr::eq(kind, &feedback::KIND) {
            return;
        }
        let mut add = |side: u64| {
            let wire = module.header.input_wire() + 2 + self.channels.len();
            let key = module.nodes[node].state_key ^ side;
            self.channels.push(LoopChannel { node, readers: 0..0, wire, sent: None, key });
            Channel { tie: Tie::Control(wire), bounds: Bounds::ANY }
        };
        let is_stereo =
            fields[feedback::CHANNELS_INDEX] == Held::Number(feedback::Channels::Stereo as u8 as f32);
        bay.add(&feedback::SENT, Channels { left: add(0), right: is_stereo.then(|| add(1)) });
        self.count += 1;
    }

    /// Notes the `ops` and the first output of a node that has been built, if it is either end of a loop.
    pub fn note(
        &mut self,
        node: usize,
        kind: &Kind,
        fields: &[Held],
        ops: Range<usize>,
        output: Channels,
    ) -> Result<(), Problem> {
        if std::ptr::eq(kind, &feedback::KIND) {
            if self.count > MAX_LOOPS {
                let message = format!("the patch is over the limit of {MAX_LOOPS} feedback loops");
                return Err(Problem::new(kind.fields[0], message));
            }
            for channel in self.of(Some(node)) {
                channel.readers = ops.clone();
            }
        } else if std::ptr::eq(kind, &feedback_send::KIND)
            && let Held::Inputs(to) = &fields[feedback_send::TO_INDEX]
        {
            let feedback = to[0].only_node();
            if output.right.is_some() && self.of(feedback).count() == 1 {
                let message = "it sends stereo to a mono `Feedback`: give that `channels: Stereo`";
                return Err(Problem::new(kind.fields[feedback_send::TO_INDEX], message));
            }
            for (channel, sent) in self.of(feedback).zip([output.left, output.right.unwrap_or(output.left)]) {
                channel.sent = Some(sent.tie);
            }
        }
        Ok(())
    }

    fn of(&mut self, node: Option<usize>) -> impl Iterator<Item = &mut LoopChannel> {
        self.channels.iter_mut().filter(move |channel| Some(channel.node) == node)
    }
}

impl LoopChannel {
    pub fn is_read(&self, is_used: &[bool]) -> bool {
        is_used[self.readers.clone()].contains(&true)
    }
}
