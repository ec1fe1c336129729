//! Going into subpatches, and keeping the front tab's context up to date.

use patchcue_tools::edit::Outcome;

use super::Editor;
use crate::tab::{Context, Entrance, OpenFile, Outer, PlayOver, Tab};

/// The cue of the library that an effect is tried on at first.
const FIRST_CUE: &str = "library/impact/wood.ron";

impl Editor {
    pub(super) fn enter(&mut self, node: String) -> Outcome {
        let outer = &self.tabs[self.active];
        let Some(path) = outer.subpatch_path(&node) else { return Ok(()) };
        let entrance = Entrance { tab: outer.id, node };
        self.open(&path)?;
        self.tab().entrance = Some(entrance);
        Ok(())
    }

    /// The tabs that the front one is heard through, from the outermost, each with the node that leads on.
    pub(super) fn trail(&self) -> Vec<(usize, String)> {
        let mut trail: Vec<(usize, String)> = Vec::new();
        let mut inner = &self.tabs[self.active];
        while let Some(Entrance { tab, node }) = &inner.entrance
            && let Some(index) = self.tabs.iter().position(|outer| outer.id == *tab)
            && index != self.active
            && trail.iter().all(|(passed, _)| *passed != index)
            && self.tabs[index]
                .subpatch_path(node)
                .is_some_and(|path| path.as_os_str().eq_ignore_ascii_case(&inner.path))
            && !self.tabs[index].patch.nodes[node].bypass
        {
            trail.insert(0, (index, node.clone()));
            inner = &self.tabs[index];
        }
        trail
    }

    /// Call it once a frame, before the sound follows the front tab.
    pub(super) fn follow_context(&mut self) {
        let trail = self.trail();
        let front = &self.tabs[self.active];
        let file = |tab: &Tab| OpenFile { path: tab.path.clone(), document: tab.history.now().clone() };
        let is_part = |(index, tab): &(usize, &Tab)| {
            let is_used = front.uses.contains(&tab.path) || trail.iter().any(|(passed, _)| passed == index);
            *index != self.active && tab.entrance.is_some() && is_used && tab.is_edited()
        };
        let root = trail.first().map(|(index, _)| *index);
        let outer = root.map(|index| &self.tabs[index]).map(|root| Outer {
            file: file(root),
            prefix: trail.iter().map(|(_, node)| format!("{node}..")).collect(),
            params: root.patch.params.clone(),
            triggers: root.patch.triggers.clone(),
        });
        let parts = self.tabs.iter().enumerate().filter(is_part).map(|(_, tab)| file(tab)).collect();
        let is_newly_in_front = self.heard.replace((front.id, root)) != Some((front.id, root));
        self.tab().set_context(Context { outer, parts });

        // There is one Game panel for a patch and all within it.
        if let Some(root) = root {
            let [from, to] = if is_newly_in_front { [root, self.active] } else { [self.active, root] };
            self.tabs[to].audition.params = self.tabs[from].audition.params.clone();
            self.tabs[to].audition.seed = self.tabs[from].audition.seed;
        }
        let front = &mut self.tabs[self.active];
        if front.play_over.is_none() && front.is_effect() {
            front.set_play_over(Some(PlayOver { cue: self.home.root.join(FIRST_CUE), is_send: false }));
        }
    }
}
