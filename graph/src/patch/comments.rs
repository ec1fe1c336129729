/// The comments and blank lines of a file or a node, each tied to the entry that it stood by. One
/// whose entry is gone is saved above the nearest entry around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments(pub(crate) Vec<Comment>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Comment {
    /// The keys and list indices that lead from the owner to the entry.
    pub path: Vec<String>,
    pub side: Side,
    /// With its `//` or `/* */`. Empty for a blank line.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Above,
    /// At the end of the entry's last line.
    Beside,
    /// Before the entry's closing bracket.
    Inside,
    /// On the lines after the whole document.
    Below,
}

impl Comments {
    /// Adds `text` as `//` lines above the node or file.
    pub fn add(&mut self, text: &str) {
        self.0.extend(text.split(['\n', '\r']).map(|line| Comment {
            path: Vec::new(),
            side: Side::Above,
            text: format!("// {line}").trim_end().to_owned(),
        }));
    }

    /// Each comment as it was typed.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|comment| comment.text.as_str()).filter(|text| !text.is_empty())
    }

    /// Follows a change of key in a map of the file, such as `params` or `layout`.
    pub fn rename(&mut self, map: &str, old: &str, new: &str) {
        for comment in &mut self.0 {
            if let [first, key, ..] = comment.path.as_mut_slice()
                && first == map
                && key == old
            {
                new.clone_into(key);
            }
        }
    }
}
