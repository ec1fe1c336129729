use super::Kind;
use crate::kinds;

/// The node kinds that patches may use. The default holds the built-in ones.
#[derive(Clone, Debug)]
pub struct Registry {
    kinds: Vec<&'static Kind>,
}

impl Registry {
    /// Adds a game's own kind. It replaces any of the same name, so that a kind added by a later
    /// release cannot change the game's patches.
    pub fn add(&mut self, kind: &'static Kind) {
        self.kinds.retain(|known| known.name != kind.name);
        self.kinds.push(kind);
    }

    /// The kind of that name.
    pub fn get(&self, name: &str) -> Option<&'static Kind> {
        self.iter().find(|kind| kind.name == name)
    }

    /// Every kind.
    pub fn iter(&self) -> impl Iterator<Item = &'static Kind> + '_ {
        self.kinds.iter().copied()
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self { kinds: kinds::BUILT_IN.to_vec() }
    }
}
