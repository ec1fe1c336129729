//! Takes in the pieces of a [parcel](crate::piece), and frees what they replace.
//!
//! On the audio thread no call may take long, whatever the size of the patch. So a plan is made by a
//! future that pauses after each node or so, and each call here moves it on by a few of those steps.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use indexmap::IndexMap;
use patchcue::graph::{Module, Plan};
use patchcue::nodes::Clip;
use patchcue::{Audio, Cue, Error, Mixer, MixerModule, Report};

use crate::exchange::floats;
use crate::host::call;
use crate::piece::{PIECE_BYTES, Piece};

/// How many of a task's steps run in one call.
const STEPS: usize = 32;

type Task<T> = Pin<Box<dyn Future<Output = T>>>;

#[derive(Default)]
pub struct Unpacker {
    pub latest_cue: Option<Cue>,
    /// What has arrived of a clip or a table.
    parts: Vec<Vec<f32>>,
    /// The clips of this load, by their numbers.
    clips: Vec<Arc<Clip>>,
    /// What has arrived of a module.
    module: Option<Module>,
    planning: Option<Task<Result<Plan, Report>>>,
    plan: Option<Arc<Plan>>,
    effects: IndexMap<String, Arc<Plan>>,
    /// Memory that has been touched, and is held until a plan or a voice may need it.
    reserved: Vec<Vec<u8>>,
    /// Every plan is held here too, or the runtime would free an unloaded one all at once.
    held: Vec<Arc<Plan>>,
    freeing: Option<Task<()>>,
}

fn damaged() -> Error {
    Error::Invalid("a parcel arrived incomplete".into())
}

/// Moves a task on. Once it is done, takes it away and gives its result.
fn advance<T>(task: &mut Option<Task<T>>) -> Option<T> {
    for _ in 0..STEPS {
        if let Poll::Ready(result) = task.as_mut()?.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            *task = None;
            return Some(result);
        }
    }
    None
}

impl Unpacker {
    fn take(&mut self, piece: Piece, bytes: &[u8], audio: &Audio) -> Result<(), Error> {
        let name = || str::from_utf8(bytes).map_err(|_| damaged());
        match piece {
            Piece::Samples { part, length } => {
                self.parts.resize(part + 1, Vec::new());
                let part = &mut self.parts[part];
                part.reserve_exact(length - part.len());
                part.extend_from_slice(&floats(bytes));
            }
            Piece::Clip(shape) => {
                self.parts.resize(shape.parts, Vec::new());
                let clip = shape.filled_with(std::mem::take(&mut self.parts));
                self.clips.push(Arc::new(clip.ok_or_else(damaged)?));
            }
            Piece::Table { clip, parts } => {
                self.parts.resize(parts, Vec::new());
                let table = Arc::new(std::mem::take(&mut self.parts));
                self.clips.get(clip).ok_or_else(damaged)?.add_table(name()?.to_owned(), table);
            }
            Piece::Module => self.module = Some(Module::join(self.module.take(), bytes).ok_or_else(damaged)?),
            Piece::Plan { clips, reserves } => {
                self.reserved.truncate(self.reserved.len().saturating_sub(reserves));
                self.start_plan(&clips, audio.clone())?;
            }
            Piece::Reserve => self.reserved.push(vec![1; PIECE_BYTES]),
            Piece::Cue => {
                self.reserved.clear();
                self.latest_cue = Some(audio.install(name()?, self.plan.take().ok_or_else(damaged)?)?);
            }
            Piece::Effect => {
                self.effects.insert(name()?.to_owned(), self.plan.take().ok_or_else(damaged)?);
            }
            Piece::Mixer => {
                self.reserved.clear();
                let module = MixerModule::from_bytes(bytes, "the mixer")?;
                let mixer = Mixer::new(audio.settings(), module, &std::mem::take(&mut self.effects))?;
                audio.install_mixer(Some(&mixer))?;
            }
            Piece::Recording { file, info } => {
                audio.install_recording(name()?, crate::remote::recording(file, info)?)?;
            }
        }
        Ok(())
    }

    fn start_plan(&mut self, numbers: &[usize], audio: Audio) -> Result<(), Error> {
        let module = self.module.take().ok_or_else(damaged)?;
        let clips: Option<Vec<_>> = numbers.iter().map(|&number| self.clips.get(number).cloned()).collect();
        let clips = clips.ok_or_else(damaged)?;
        self.planning = Some(Box::pin(async move {
            let mut plan = audio.planner().plan_in_steps(module, &clips).await?;
            plan.make_wires_in_steps().await;
            Ok(plan)
        }));
        Ok(())
    }

    /// Frees a little of the plans that nothing uses any more.
    pub fn tidy(&mut self) {
        if self.freeing.is_none() {
            let unused: Vec<_> = self.held.extract_if(.., |plan| Arc::strong_count(plan) == 1).collect();
            if unused.is_empty() {
                return;
            }
            self.freeing = Some(Box::pin(async {
                for plan in unused.into_iter().filter_map(Arc::into_inner) {
                    plan.free_in_steps().await;
                }
            }));
        }
        advance(&mut self.freeing);
    }
}

/// Takes a piece, or no bytes to go on with the last one. Replies if that is not done yet.
#[unsafe(no_mangle)]
extern "C" fn unpack() -> i32 {
    call(|host, exchange| {
        let unpacker = &mut host.unpacker;
        let bytes = exchange.bytes();
        if !bytes.is_empty() {
            let (piece, rest) = postcard::take_from_bytes(&bytes).map_err(|_| damaged())?;
            unpacker.take(piece, rest, host.dispatcher.audio())?;
        }
        if let Some(planned) = advance(&mut unpacker.planning) {
            let plan = Arc::new(planned?);
            unpacker.held.push(plan.clone());
            unpacker.plan = Some(plan);
        }
        if unpacker.planning.is_some() {
            exchange.reply_bytes(Vec::new());
        }
        Ok(())
    })
}

/// Ends a load, so that the next numbers its clips afresh.
#[unsafe(no_mangle)]
extern "C" fn forget_clips() -> i32 {
    call(|host, _| {
        host.unpacker.clips.clear();
        Ok(())
    })
}
