use patchcue_graph::Action;

use crate::Rig;

/// The frames on which a trigger fired, with their velocities.
pub fn firings(samples: &[f32]) -> Vec<(usize, f32)> {
    samples.iter().copied().enumerate().filter(|&(_, velocity)| velocity != 0.0).collect()
}

/// The frames on which a trigger fired.
pub fn fired_frames(samples: &[f32]) -> Vec<usize> {
    firings(samples).iter().map(|firing| firing.0).collect()
}

impl Rig {
    /// A rig for nodes that read the trigger `$hit` and the parameter `$x`, which is 0 and jumps.
    pub fn steered(nodes: &str) -> Self {
        Self::new(&format!(
            r#"Patch(version: 1, triggers: ["hit"], params: {{"x": (default: 0, min: -9000, max: 9000, smooth: 0)}},
                nodes: {{{nodes}}}, output: "out", voices: (limit: 1))"#
        ))
    }

    /// Fires the first trigger.
    pub fn hit(self, seconds: f64, velocity: f32) -> Self {
        self.at(seconds, Action::Trigger { trigger: 0, velocity })
    }

    /// Sets the first parameter.
    pub fn set(self, seconds: f64, value: f32) -> Self {
        self.at(seconds, Action::Set { param: 0, value, seconds: None })
    }

    /// Fails unless the voice ends by itself within 10 ms of `seconds`.
    #[track_caller]
    pub fn assert_ends_at(&self, seconds: f64) {
        let ended = self.take(seconds + 1.0).ended;
        assert!(
            ended.is_some_and(|ended| (ended - seconds).abs() < 0.01),
            "ended at {ended:?}, not {seconds}"
        );
    }

    /// Fails unless every SIMD level renders the same bits.
    #[track_caller]
    pub fn assert_same_bits(&self, seconds: f64) {
        let expected = self.render(seconds);
        for rig in self.at_every_level() {
            assert!(rig.render(seconds) == expected, "{:?} differs", rig.level);
        }
    }
}
