//! A compiled patch as plain data.
//!
//! A module lists the nodes that are heard, each after all that it reads, with a value for every
//! field. Subpatches, presets and names are gone from it, but for the path of each node. It holds
//! nothing that depends on the sample rate or on what an audio file contains: which signals are
//! stereo, their bounds and their wires are worked out when it is planned. So there is little for a
//! module to lie about, and `check` can hold it to just what text could have said.

mod check;
mod input;
mod pieces;

use indexmap::{IndexMap, IndexSet};
use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Field, Form, Kind};
use serde::{Deserialize, Serialize};

pub(crate) use input::{Draw, Input, Term};

use crate::header::Header;
use crate::{Diagnostic, Param, Place, Report, packed};

/// A compiled patch, for any sample rate. A [`Planner`](crate::Planner) checks it, and makes it ready to play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub(crate) header: Header,
    /// The paths of the patches and presets that it was made from.
    pub(crate) files: Vec<String>,
    pub(crate) kinds: Vec<KindStamp>,
    /// The outermost patch, then each use of a subpatch.
    pub(crate) instances: Vec<InstanceName>,
    pub(crate) nodes: Vec<CompiledNode>,
    pub(crate) output: Input,
    /// Only tools listen to taps, and they compile for themselves.
    #[serde(skip)]
    pub(crate) taps: Vec<Input>,
}

/// A kind, as it was when the module was compiled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KindStamp {
    name: String,
    /// A hash of all that the module names by index: fields, choices, records and outputs.
    shape: u64,
}

/// Where one use of a patch is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct InstanceName {
    pub file: usize,
    /// The earlier instance that it is in, and the id of its subpatch node there.
    pub within: Option<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CompiledNode {
    pub instance: usize,
    pub id: String,
    /// The hash of the ids, or `seed` texts, from the outermost patch to this node.
    pub seed_key: u64,
    /// What a live edit matches its state by.
    pub state_key: u64,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Body {
    /// An index among the kinds, and a value for each field of that kind.
    Node { kind: usize, fields: Vec<Held> },
    /// Another name for a signal, held to a range: a subpatch's output or parameter, or a bypassed node.
    Alias { input: Input, min: f32, max: f32 },
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Held {
    Input(Input),
    Inputs(Vec<Input>),
    /// The index of each record's kind, and its inputs.
    Items(Vec<(usize, Vec<Input>)>),
    Number(f32),
    Path(String),
}

impl Module {
    /// Its bytes, which this release can read back if there are at most
    /// [`MAX_MODULE_BYTES`](crate::limits::MAX_MODULE_BYTES).
    pub fn to_bytes(&self) -> Vec<u8> {
        packed::pack("module", self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. An error calls it `name`.
    pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Self, Report> {
        packed::unpack_small("module", bytes).map_err(|cause| packed::unusable(name, cause).into())
    }

    /// The parameters, by name.
    pub fn params(&self) -> &IndexMap<String, Param> {
        &self.header.params
    }

    /// The paths of the audio files that it needs, each once.
    pub fn audio_files(&self) -> impl Iterator<Item = &str> {
        self.file_nodes().map(|(_, path)| path).collect::<IndexSet<_>>().into_iter()
    }

    /// Each `File` node, and its path.
    pub(crate) fn file_nodes(&self) -> impl Iterator<Item = (usize, &str)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.body.audio_file()?)))
    }

    /// The file of the outermost patch.
    pub(crate) fn file(&self) -> &str {
        self.instances.first().and_then(|root| self.files.get(root.file)).map_or("", String::as_str)
    }

    /// The ids from the outermost patch to a node, as in `motor..hiss`.
    pub(crate) fn path(&self, node: usize) -> String {
        let node = &self.nodes[node];
        let mut ids = vec![node.id.as_str()];
        let mut instance = node.instance;
        while let Some((outer, id)) = &self.instances[instance].within {
            ids.push(id);
            instance = *outer;
        }
        ids.reverse();
        ids.join("..")
    }

    pub(crate) fn fault(&self, node: usize, field: &str, message: String) -> Diagnostic {
        let node = &self.nodes[node];
        let file = &self.files[self.instances[node.instance].file];
        Diagnostic::new(file, Place::Field { node: node.id.clone(), field: field.into() }, message)
    }
}

impl Body {
    pub fn audio_file(&self) -> Option<&str> {
        let Self::Node { fields, .. } = self else { return None };
        if let [Held::Path(path)] = &fields[..] { Some(path) } else { None }
    }
}

impl KindStamp {
    pub fn of(kind: &Kind) -> Self {
        let fields = hash_fields(Random::default(), kind.fields);
        let shape = kind.outputs.iter().fold(fields, |hash, output| hash.fork_named(output.name));
        Self { name: kind.name.into(), shape: shape.bits() }
    }
}

fn hash_fields(start: Random, fields: &[Field]) -> Random {
    fields.iter().fold(start, |hash, field| {
        let hash = hash.fork_named(field.name);
        match field.form {
            Form::Choice(names) => names.iter().fold(hash, |hash, name| hash.fork_named(name)),
            Form::Items(kinds) => {
                kinds.iter().fold(hash, |hash, kind| hash_fields(hash.fork_named(kind.name), kind.fields))
            }
            _ => hash,
        }
    })
}
