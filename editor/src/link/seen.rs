//! All that the editor has learnt of the game. It is cheap to clone, and stays after the game has quit.

use std::collections::BTreeMap;
use std::sync::Arc;

use patchcue::Unheard;
use patchcue::live::{Loss, Status};

use super::folders::Folders;

/// Those that were last lost longest ago make room.
const MAX_LOST: usize = 500;

#[derive(Clone, Default, PartialEq)]
pub enum Connection {
    #[default]
    Off,
    /// Why the last try failed, or the last connection ended. It tries again.
    Waiting(String),
    /// The name of the game.
    Connected(String),
    /// Why it has given up.
    Refused(String),
}

#[derive(Clone, Default)]
pub struct Seen {
    pub connection: Connection,
    pub status: Arc<Status>,
    /// Each cue that has been seen to play, with the last that was known of one voice's cost.
    pub played: Arc<BTreeMap<String, Option<f32>>>,
    /// The latest first.
    pub lost: Arc<Vec<LostPlays>>,
    /// With those that the game had no room to list.
    pub lost_count: u64,
    pub folders: Arc<Folders>,
    /// Why the game does not have the editor's version of a cue, by its name.
    pub unsent: Arc<BTreeMap<String, String>>,
    /// How long the capture is, while one is being made.
    pub captured_seconds: Option<f64>,
}

/// The plays of one cue that were lost for one reason.
#[derive(Clone)]
pub struct LostPlays {
    pub cue: String,
    pub reason: Unheard,
    pub count: u64,
    /// That of the latest, on the game's audio clock.
    pub time: f64,
}

impl Seen {
    pub fn take_in(&mut self, mut status: Status) {
        self.lost_count = self.lost_count.saturating_add(status.unlisted_losses);
        for loss in status.losses.drain(..) {
            self.count(loss);
        }
        for cue in &status.cues {
            let cost = Arc::make_mut(&mut self.played).entry(cue.name.clone()).or_default();
            *cost = cue.cost.or(*cost);
        }
        self.status = Arc::new(status);
    }

    pub fn clear_losses(&mut self) {
        self.lost = Arc::default();
        self.lost_count = 0;
    }

    /// Nothing plays any more, but what has played and was lost is still of use.
    pub fn hang_up(&mut self, connection: Connection) {
        self.connection = connection;
        self.status = Arc::default();
        self.unsent = Arc::default();
    }

    fn count(&mut self, Loss { cue, reason, time, .. }: Loss) {
        let lost = Arc::make_mut(&mut self.lost);
        let known = lost.iter().position(|known| known.cue == cue && known.reason == reason);
        let before = known.map_or(0, |index| lost.remove(index).count);
        lost.insert(0, LostPlays { cue, reason, count: before + 1, time });
        lost.truncate(MAX_LOST);
        self.lost_count = self.lost_count.saturating_add(1);
    }
}
