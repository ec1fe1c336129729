//! The values that a game can set.

use serde::{Deserialize, Serialize};

/// A value that a game can set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// Its value until the game gives one. With choices, an index.
    pub default: f32,
    /// The lowest value. With choices, 0.
    pub min: f32,
    /// The highest value. With choices, the last index.
    pub max: f32,
    /// Seconds that a change takes. With choices, 0.
    pub smooth: f32,
    /// The names that it is set by, if it is a choice.
    pub choices: Vec<String>,
}

impl Default for Param {
    fn default() -> Self {
        Self { default: 0.0, min: 0.0, max: 1.0, smooth: 0.02, choices: Vec::new() }
    }
}

impl Param {
    /// What a value from the game becomes: clamped, whole for a choice, and nothing if it is NaN.
    pub fn accept(&self, value: f32) -> Option<f32> {
        let clamped = value.max(self.min).min(self.max);
        (!value.is_nan()).then(|| if self.choices.is_empty() { clamped } else { clamped.round() })
    }

    /// The value of the choice that has this name.
    pub fn choice(&self, name: &str) -> Option<f32> {
        self.choices.iter().position(|choice| choice == name).map(|index| index as f32)
    }
}
