//! Kernels on single channels, before they have an order or wires.

use std::sync::Arc;

use patchcue_nodes::host::{Blueprint, Build};
use patchcue_nodes::{Bounds, Field, Flow, Kind, Port, Problem, Setting, Setup};

use crate::plan::{Draw, Header, param_bit};

/// What one channel of a signal is tied to.
#[derive(Clone, Copy)]
pub(super) enum Tie {
    Constant(f32),
    Draw(Draw),
    /// One of the wires that a voice or its host writes.
    Control(usize),
    Start,
    Op {
        op: usize,
        channel: usize,
    },
}

impl Tie {
    pub fn op(self) -> Option<usize> {
        if let Self::Op { op, .. } = self { Some(op) } else { None }
    }

    fn followed_params(self, header: &Header, ops: &[Op]) -> Option<u64> {
        match self {
            Self::Constant(_) | Self::Draw(_) => Some(0),
            Self::Control(wire) => (wire < header.params.len()).then(|| param_bit(wire)),
            Self::Start => None,
            Self::Op { op, .. } => ops[op].followed_params,
        }
    }

    /// Whether it has one value for the whole play.
    pub fn is_fixed(self, ops: &[Op]) -> bool {
        match self {
            Self::Constant(_) | Self::Draw(_) => true,
            Self::Control(_) | Self::Start => false,
            Self::Op { op, .. } => ops[op].is_fixed,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub tie: Tie,
    pub bounds: Bounds,
}

/// A mono or stereo signal.
#[derive(Clone, Copy)]
pub(super) struct Channels {
    pub left: Channel,
    pub right: Option<Channel>,
}

impl Channels {
    pub const SILENT: Self = Self::mono(Tie::Constant(0.0), Bounds::ZERO);

    pub const fn mono(tie: Tie, bounds: Bounds) -> Self {
        Self { left: Channel { tie, bounds }, right: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = Channel> + use<> {
        [Some(self.left), self.right].into_iter().flatten()
    }
}

pub(super) struct Op {
    pub blueprint: Arc<Blueprint>,
    pub node: Option<usize>,
    /// The source of each port, and whether that is an audio input.
    pub ports: Vec<(Tie, bool)>,
    pub channels: usize,
    /// It is pure and all that it reads is fixed, so it gives one value for the whole play.
    pub is_fixed: bool,
    /// If it is pure and follows from parameters alone, the set of those.
    pub followed_params: Option<u64>,
    /// It, or an op that leads to it, has a release that the voice waits for.
    pub follows_release: bool,
    pub seed_key: u64,
    /// What a live edit matches its state by. Those of a left and a right copy differ in the last bit.
    pub state_key: u64,
}

impl Op {
    /// The op that tells it which of its inputs to pass, if it passes only one.
    pub fn index(&self) -> Option<usize> {
        self.ports[self.blueprint.selector.as_ref()?.index()].0.op()
    }
}

/// Whose kernel is being built. See [`Op`] for each field.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub node: Option<usize>,
    pub seed_key: u64,
    pub state_key: u64,
}

/// The ports of one node, as they are gathered. The first are those of its fields, in order.
pub(super) struct OpGraph {
    ports: Vec<(Channels, bool)>,
    pub settings: Vec<Setting>,
}

impl OpGraph {
    pub fn new(kind: &Kind) -> Self {
        let fields = kind.fields.len();
        Self { ports: vec![(Channels::SILENT, false); fields], settings: vec![Setting::None; fields] }
    }

    /// Connects a field's own port.
    pub fn connect(&mut self, field: &Field, mut signal: Channels) {
        if let Some(right) = signal.right.take_if(|_| field.takes_stereo) {
            self.settings[field.index] =
                Setting::Right(self.add(field, Channels { left: right, right: None }));
        }
        self.ports[field.index] = (signal, field.flow == Flow::Audio);
    }

    /// Adds a port with the range and flow of `field`.
    pub fn add(&mut self, field: &Field, signal: Channels) -> Port {
        self.ports.push((signal, field.flow == Flow::Audio));
        Port::new(self.ports.len() - 1, field)
    }

    /// Connects a field that is a list of signals.
    pub fn connect_list(&mut self, field: &Field, signals: impl ExactSizeIterator<Item = Channels>) {
        self.ports.reserve(signals.len());
        let ports = signals.map(|mut signal| {
            let right = signal.right.take_if(|_| field.takes_stereo);
            let left = self.add(field, signal);
            [left, right.map_or(left, |right| self.add(field, Channels { left: right, right: None }))]
        });
        self.settings[field.index] = Setting::Signals(ports.collect());
    }

    /// Adds the node's kernel to `ops`, once more for the right channel if any port is still
    /// stereo, and returns its outputs.
    pub fn build(
        self,
        kind: &Kind,
        build: Build,
        header: &Header,
        rate: u32,
        Owner { node, seed_key, state_key }: Owner,
        ops: &mut Vec<Op>,
    ) -> Result<Vec<Channels>, Problem> {
        let is_copied = self.ports.iter().any(|(signal, _)| signal.right.is_some());
        // Copies share a kernel, so it is built for the bounds of both channels.
        let bounds = |signal: &Channels| {
            signal.iter().fold(signal.left.bounds, |all, channel| all.union(channel.bounds))
        };
        let port_bounds = self.ports.iter().map(|(signal, _)| bounds(signal)).collect();
        let starts = (0..self.ports.len()).filter(|&port| matches!(self.ports[port].0.left.tie, Tie::Start));
        let starts = starts.collect();
        let blueprint = Arc::new(build(&Setup {
            rate: rate as f32,
            fields: kind.fields,
            settings: self.settings,
            port_bounds,
            starts,
        })?);

        let first = ops.len();
        let extra = usize::from(blueprint.is_stereo);
        for copy in 0..=u64::from(is_copied) {
            let tie = |signal: &Channels| signal.right.filter(|_| copy == 1).unwrap_or(signal.left).tie;
            let ports: Vec<_> =
                self.ports.iter().map(|(signal, is_audio)| (tie(signal), *is_audio)).collect();
            ops.push(Op {
                blueprint: blueprint.clone(),
                node,
                followed_params: ports
                    .iter()
                    .try_fold(0, |all, port| Some(all | port.0.followed_params(header, ops)?))
                    .filter(|_| kind.is_pure),
                is_fixed: kind.is_pure && ports.iter().all(|port| port.0.is_fixed(ops)),
                follows_release: blueprint.has_release
                    || ports.iter().filter_map(|port| port.0.op()).any(|op| ops[op].follows_release),
                ports,
                channels: kind.outputs.len() + extra,
                seed_key,
                state_key: state_key ^ copy,
            });
        }
        let channel = |op, channel| Channel { tie: Tie::Op { op, channel }, bounds: blueprint.bounds };
        let outputs = (0..kind.outputs.len()).map(|output| {
            let (left, right) = (if output == 0 { 0 } else { output + extra }, output + extra);
            Channels {
                left: channel(first, left),
                right: (is_copied || left != right).then(|| channel(ops.len() - 1, right)),
            }
        });
        Ok(outputs.collect())
    }
}
