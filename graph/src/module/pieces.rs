//! A module on its way from one thread to another that has little time to read it.

use super::{CompiledNode, InstanceName, Module, Term};

const NODES_PER_PIECE: usize = 64;

impl Module {
    /// A module that makes no sound and has the default rules, for a voice whose sound comes from elsewhere.
    pub fn silent() -> Self {
        Self {
            header: Default::default(),
            files: vec![String::new()],
            kinds: Vec::new(),
            instances: vec![InstanceName { file: 0, within: None }],
            nodes: Vec::new(),
            output: Term::Constant(0.0).into(),
            taps: Vec::new(),
        }
    }

    /// A module with no nodes and the same parameters, triggers and bus, for checking calls against.
    pub fn outline(&self, takes_input: bool) -> Self {
        Self {
            kinds: Vec::new(),
            instances: self.instances.iter().take(1).cloned().collect(),
            output: if takes_input { Term::Feed } else { Term::Constant(0.0) }.into(),
            ..self.without_nodes()
        }
    }

    /// Its bytes, in pieces that are each quick to [`join`](Self::join). They have no stamp or
    /// checksum, so they are not for keeping.
    pub fn to_pieces(&self) -> impl Iterator<Item = Vec<u8>> {
        const KNOWN: &str = "plain data has a known length";
        let head = postcard::to_extend(&self.without_nodes(), Vec::new()).expect(KNOWN);
        let nodes = self.nodes.chunks(NODES_PER_PIECE);
        [head].into_iter().chain(nodes.map(|nodes| postcard::to_extend(nodes, Vec::new()).expect(KNOWN)))
    }

    /// Adds the next piece to what those before it gave. Gives nothing if it is no such piece.
    pub fn join(so_far: Option<Self>, piece: &[u8]) -> Option<Self> {
        let Some(mut module) = so_far else { return postcard::from_bytes(piece).ok() };
        module.nodes.append(&mut postcard::from_bytes::<Vec<CompiledNode>>(piece).ok()?);
        Some(module)
    }

    fn without_nodes(&self) -> Self {
        Self {
            header: self.header.clone(),
            files: self.files.clone(),
            kinds: self.kinds.clone(),
            instances: self.instances.clone(),
            nodes: Vec::new(),
            output: self.output.clone(),
            taps: Vec::new(),
        }
    }
}
