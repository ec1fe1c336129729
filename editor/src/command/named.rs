//! All that a menu, a key or a button can ask for, with its name and its shortcut.

use std::path::PathBuf;

use egui::{Key, KeyboardShortcut, Modifiers};
use patchcue_graph::Patch;
use patchcue_tools::edit::{OUTPUT, Slot};

use super::ProjectCommand;
use crate::tab::Tab;

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_ALT: Modifiers = CTRL.plus(ALT);
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($name:ident $label:literal $($modifiers:ident $key:ident)?;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum EditorCommand {
            $($name,)*
            OpenPath(PathBuf),
            /// Opens this subpatch node, to be heard through the front tab.
            Enter(String),
            /// Starts to type a new name for this parameter.
            RenameParam(String),
            /// Picks a file for this field.
            Browse(Slot),
            /// Picks an audio file for this node.
            ChooseClip(String),
            /// Plays with no key to hold it.
            PlayBriefly,
            /// Fires the trigger with this name.
            Fire(String),
            /// Plays a file without opening it.
            PreviewFile(PathBuf),
            /// Plays a mutation as if it were the front tab.
            PreviewMutation(Box<Patch>),
            /// Pans as little as brings this node into view.
            Reveal(String),
            /// Centres the canvas on this node.
            LookAt(String),
            /// Turns to a page that has the lanes, unless one is in front.
            ShowLanes,
            ShowTab(usize),
            CloseTab(u64),
            PasteText(String),
            Project(ProjectCommand),
            HearOn(patchcue::Speakers),
        }

        impl EditorCommand {
            pub const NAMED: &[Self] = &[$(Self::$name),*];

            pub fn label(&self) -> &'static str {
                match self {
                    $(Self::$name => $label,)*
                    _ => "",
                }
            }

            pub fn shortcut(&self) -> Option<KeyboardShortcut> {
                match self {
                    $($(Self::$name => Some(KeyboardShortcut::new($modifiers, Key::$key)),)?)*
                    _ => None,
                }
            }
        }
    };
}

commands! {
    New "New" CTRL N;
    Open "Open or import…" CTRL O;
    AddRecordings "Add or match recordings…" CTRL_SHIFT O;
    Save "Save" CTRL S;
    SaveAs "Save as…" CTRL_SHIFT S;
    SavePreset "Save as preset…";
    Export "Export audio…" CTRL E;
    Close "Close" CTRL W;
    Quit "Quit" CTRL Q;
    OpenProject "Open a folder…" CTRL_ALT O;
    CloseProject "Close the project";
    ShowMixer "Show the mixer" NONE F6;
    CheckProject "Check every cue" SHIFT F7;
    ExportProject "Export every cue…";
    BuildProject "Build the bank…" CTRL_SHIFT B;
    Undo "Undo" CTRL Z;
    Redo "Redo" CTRL_SHIFT Z;
    Cut "Cut" CTRL X;
    Copy "Copy" CTRL C;
    Paste "Paste" CTRL V;
    Duplicate "Duplicate" CTRL D;
    Delete "Delete and heal" NONE Delete;
    DeleteWithWires "Delete with its wires" CTRL Backspace;
    SelectAll "Select all" CTRL A;
    AddNode "Add a node…" NONE Slash;
    Rename "Rename" NONE F2;
    Bypass "Bypass" CTRL B;
    Solo "Solo" CTRL L;
    Collapse "Collapse into a subpatch" CTRL G;
    SwitchBetween "Switch between these" CTRL I;
    FindNode "Find a node…" CTRL_SHIFT F;
    GoOut "Back to the outer patch" ALT ArrowUp;
    ChooseCue "Play over a file…";
    AddFrame "Add a comment frame" CTRL K;
    Tidy "Tidy the layout" CTRL T;
    Fit "Fit in view" NONE Home;
    Play "Play" NONE Space;
    Hold "Hold" SHIFT Space;
    Stop "Stop" NONE Escape;
    RapidFire "Rapid fire" CTRL R;
    ReplayOnEdit "Replay on each edit" CTRL P;
    LockSeed "Lock the seed" CTRL U;
    HearSaved "Hear the saved version" CTRL J;
    HearReference "Swap the patch and its reference" NONE F4;
    FitToReference "Fit the patch to its reference";
    CancelMatch "Stop, and leave the patch as it was";
    ChooseReference "Choose a reference…";
    RemoveReference "Remove the reference";
    RecordScene "Record a scene";
    PlayScene "Play the scene";
    LoopScene "Loop the scene";
    OpenScene "Open a scene…";
    SaveScene "Save the scene…";
    Check "Check for faults" NONE F7;
    Library "Search the library" CTRL F;
    Mutate "Mutate" CTRL M;
    ShowLayers "Show the layers" CTRL Num1;
    ShowSpectrum "Show the spectrogram" CTRL Num2;
    ShowShape "Show the selected node's shape" CTRL Num3;
    ShowSpace "Hear it in space" CTRL Num4;
    ShowCosts "Show each node's cost" NONE F8;
    Sidebar "Show the sidebar" NONE F9;
    ShowLink "Show the live link" CTRL_SHIFT L;
    NextTab "Next tab" CTRL PageDown;
    PreviousTab "Previous tab" CTRL PageUp;
}

impl EditorCommand {
    pub fn keys(&self, ctx: &egui::Context) -> String {
        self.shortcut().map_or(String::new(), |shortcut| ctx.format_shortcut(&shortcut))
    }

    pub fn tip(&self, ctx: &egui::Context) -> String {
        format!("{}    {}", self.label(), self.keys(ctx)).trim_end().to_owned()
    }

    pub fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        let is = |shortcut: KeyboardShortcut| {
            shortcut.logical_key == key && held.matches_exact(shortcut.modifiers)
        };
        let aliases = [
            (CTRL, Key::Y, Self::Redo),
            (NONE, Key::Backspace, Self::Delete),
            (CTRL, Key::Tab, Self::NextTab),
        ];
        let alias =
            aliases.into_iter().find(|&(modifiers, key, _)| is(KeyboardShortcut::new(modifiers, key)));
        Self::NAMED
            .iter()
            .find(|command| command.shortcut().is_some_and(is))
            .cloned()
            .or(alias.map(|alias| alias.2))
    }

    pub fn is_enabled(&self, tab: &Tab) -> bool {
        let has_nodes = tab.selection.iter().any(|id| id != OUTPUT);
        match self {
            Self::Undo => tab.history.undo_label().is_some(),
            Self::Redo => tab.history.redo_label().is_some(),
            Self::Cut | Self::Copy | Self::Duplicate | Self::Bypass | Self::Collapse => has_nodes,
            Self::Delete | Self::DeleteWithWires => has_nodes || tab.picked.is_some(),
            Self::SwitchBetween => tab.selection.len() > 1,
            Self::GoOut => tab.context.outer.is_some(),
            Self::Rename => tab.only_selected().is_some(),
            Self::Solo => tab.only_selected().is_some() || tab.audition.solo.is_some(),
            Self::SavePreset => !tab.patch.params.is_empty() && tab.context.outer.is_none(),
            Self::HearReference => tab.pictures.reference().is_some(),
            Self::FitToReference => {
                tab.pictures.reference().is_some()
                    && tab.preset().is_none()
                    && !tab.patch.nodes.is_empty()
                    && tab.matching.is_none()
            }
            Self::ChooseReference => tab.preset().is_none(),
            Self::RemoveReference => tab.preset().is_none() && !tab.patch.reference.is_empty(),
            _ => true,
        }
    }

    /// The others leave their keys to a text field that has the focus.
    pub fn works_while_typing(&self) -> bool {
        matches!(
            self,
            Self::New | Self::Open | Self::Save | Self::SaveAs | Self::Export | Self::Close | Self::Quit
        )
    }
}
