/// A value that is worked out again only when what it depends on changes.
#[derive(Clone, Copy, Debug)]
pub struct Cached<K, V> {
    key: Option<K>,
    value: V,
}

impl<K, V: Default> Default for Cached<K, V> {
    fn default() -> Self {
        Self { key: None, value: V::default() }
    }
}

impl<K: PartialEq, V> Cached<K, V> {
    /// The value for `key`, which holds everything that `compute` reads.
    #[inline(always)]
    pub fn get(&mut self, key: K, compute: impl FnOnce() -> V) -> &V {
        if self.key.as_ref() != Some(&key) {
            self.value = compute();
            self.key = Some(key);
        }
        &self.value
    }
}
