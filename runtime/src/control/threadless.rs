//! Stands in for `rounds` in a build that starts no thread. There the game calls `Audio::tidy`.

#[derive(Default)]
pub struct Rounds {}

impl Rounds {
    pub fn keep_running<Job>(&self, _: &str, _: impl FnOnce() -> Job) {}

    pub fn wake(&self) {}

    pub fn is_running(&self) -> bool {
        false
    }
}
