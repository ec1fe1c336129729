//! Where the compiler gets the files that a patch names.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Seek};
use std::sync::Arc;

use patchcue_nodes::Clip;

/// A file that is open.
pub trait ReadSeek: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> ReadSeek for T {}

/// Opens one file afresh on each call, from any thread.
pub type Opener = Arc<dyn Fn() -> io::Result<Box<dyn ReadSeek>> + Send + Sync>;

/// Opens bytes that are in memory, with no copy.
pub fn opener_of_bytes(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Opener {
    struct Shared(Arc<dyn AsRef<[u8]> + Send + Sync>);
    impl AsRef<[u8]> for Shared {
        fn as_ref(&self) -> &[u8] {
            (*self.0).as_ref()
        }
    }
    Arc::new(move || Ok(Box::new(Cursor::new(Shared(bytes.clone())))))
}

/// A source of files. Paths are separated by `/`, and hold `..` only at the start. An error is the
/// cause alone, such as "no such file".
pub trait Files {
    /// The bytes of a file, or an error if it has more than `max_bytes`.
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String>;

    /// A decoded audio file, or an error if the clip would take more than `max_bytes`.
    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String>;

    /// The way to a file that is read a little at a time. By default it is held in memory.
    fn opener(&self, path: &str) -> Result<Opener, String> {
        Ok(opener_of_bytes(Arc::new(self.read(path, usize::MAX)?)))
    }

    /// The clip of a patch's next `Capture`. They come in the same order on every compile, so a
    /// source can supply what an earlier `render` made.
    fn capture(&self, render: &dyn Fn() -> Clip) -> Arc<Clip> {
        Arc::new(render())
    }
}

impl<F: Files + ?Sized> Files for &F {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        F::read(self, path, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        F::read_clip(self, path, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        F::opener(self, path)
    }

    fn capture(&self, render: &dyn Fn() -> Clip) -> Arc<Clip> {
        F::capture(self, render)
    }
}

/// Files, of which some have a text that is not saved.
pub struct Overlay<F> {
    /// Where all other files come from.
    pub files: F,
    /// By path.
    pub texts: HashMap<String, String>,
}

impl<F: Files> Overlay<F> {
    /// `files`, with `text` at `path`.
    pub fn new(files: F, path: &str, text: String) -> Self {
        Self { files, texts: [(path.to_owned(), text)].into() }
    }
}

impl<F: Files> Files for Overlay<F> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.texts.read(path, max_bytes).or_else(|_| self.files.read(path, max_bytes))
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        self.files.read_clip(path, max_bytes)
    }

    fn opener(&self, path: &str) -> Result<Opener, String> {
        self.files.opener(path)
    }
}

/// Patch texts by path, with no audio files.
impl Files for HashMap<String, String> {
    fn read(&self, path: &str, _: usize) -> Result<Vec<u8>, String> {
        self.get(path).map(|text| text.clone().into_bytes()).ok_or_else(|| "no such file".into())
    }

    fn read_clip(&self, _: &str, _: usize) -> Result<Arc<Clip>, String> {
        Err("no such file".into())
    }
}

/// The path of what `file` calls `relative`, which may use `/` or `\`.
pub fn path_beside(file: &str, relative: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let has_drive =
        matches!(relative.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    let folder = match file.rfind(SEPARATORS) {
        Some(end) if !has_drive && !relative.starts_with(SEPARATORS) => &file[..=end],
        _ => "",
    };
    let whole = format!("{folder}{relative}");
    let root = whole.len() - whole.trim_start_matches(SEPARATORS).len();
    let mut parts = Vec::new();
    for part in whole.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    "/".repeat(root) + &parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::path_beside;

    #[test]
    fn paths_join_and_normalise() {
        for (file, relative, joined) in [
            ("a.ron", "b.wav", "b.wav"),
            ("sfx/a.ron", "clips\\b.wav", "sfx/clips/b.wav"),
            ("sfx/a.ron", "./../../b.wav", "../b.wav"),
            ("/sfx/a.ron", "../b.wav", "/b.wav"),
            ("sfx/a.ron", "/b.wav", "/b.wav"),
            ("sfx/a.ron", "C:\\b.wav", "C:/b.wav"),
            ("\\\\host\\sfx\\a.ron", "b.wav", "//host/sfx/b.wav"),
        ] {
            assert_eq!(path_beside(file, relative), joined);
        }
    }
}
