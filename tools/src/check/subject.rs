//! The patch that is being checked, and the ways to listen to it.

use std::sync::{Arc, OnceLock};

use patchcue::Registry;
use patchcue_graph::{Compiler, Diagnostic, Files, Overlay, Patch, Plan, Resolved, Site};
use patchcue_nodes::{BLOCK, Block, Role};

use super::probes::Probes;
use super::trials::{RATES, Trial};
use super::wiring::OUTPUT;
use super::{Fault, Finding};
use crate::script::Script;
use crate::{Error, Progress};

/// The level of the noise that an effect is fed.
const FEED_GAIN: f32 = 0.25;

pub struct Subject<'a> {
    registry: &'a Registry,
    files: &'a (dyn Files + Sync),
    pub path: &'a str,
    pub progress: &'a Progress,
    /// As a game gets it.
    pub plan: Arc<Plan>,
    pub wiring: Resolved,
    pub probes: Probes,
    /// If it has `Input` nodes, the patch with noise in their place.
    fed: Option<Patch>,
    /// With the probes' taps, for each of [`RATES`].
    tapped: [OnceLock<Arc<Plan>>; RATES.len()],
}

impl<'a> Subject<'a> {
    pub fn open(
        registry: &'a Registry,
        files: &'a (dyn Files + Sync),
        path: &'a str,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        let plan = Arc::new(Compiler::new(registry, files, RATES[0]).load(path)?);
        let wiring = Resolved::load(registry, files, path);
        let own = wiring.root().patch();
        let is_input = |kind: &str| registry.get(kind).is_some_and(|kind| matches!(kind.role, Role::Input));
        let mut fed = own.nodes.values().any(|node| is_input(&node.kind)).then(|| Patch::clone(own));
        for node in
            fed.iter_mut().flat_map(|patch| patch.nodes.values_mut()).filter(|node| is_input(&node.kind))
        {
            node.kind = "Noise".into();
            node.seed = Some("input".into());
            node.fields.insert("gain".into(), patchcue_graph::Value::Number(FEED_GAIN));
        }
        let probes = Probes::new(&wiring);
        Ok(Self { registry, files, path, progress, plan, wiring, probes, fed, tapped: Default::default() })
    }

    /// Whether it works on a sound that it is fed, so that its levels are not its own.
    pub fn is_effect(&self) -> bool {
        self.fed.is_some()
    }

    pub fn site(&self, index: usize) -> &Site {
        &self.wiring.sites()[index]
    }

    /// The plan with the taps of the probes.
    pub fn tapped(&self, rate: u32) -> Result<Arc<Plan>, Error> {
        let cell = &self.tapped[RATES.iter().position(|&known| known == rate).unwrap_or(0)];
        if let Some(plan) = cell.get() {
            return Ok(plan.clone());
        }
        let plan = self.compile(rate, &self.probes.taps, OUTPUT, |_| ())?;
        Ok(cell.get_or_init(|| plan).clone())
    }

    /// Compiles it with `taps`, and with an `edit` to the file that holds `site`.
    pub fn compile(
        &self,
        rate: u32,
        taps: &[String],
        site: usize,
        edit: impl FnOnce(&mut Patch),
    ) -> Result<Arc<Plan>, Error> {
        let own = self.wiring.root();
        let edited = self.site(site).instance();
        let fed = self.fed.as_ref().unwrap_or(own.patch());
        let mut patch = if edited.file() == own.file() { fed } else { edited.patch() }.clone();
        edit(&mut patch);
        let fed = Overlay::new(self.files, own.file(), fed.to_text(self.registry));
        let files = Overlay::new(&fed, edited.file(), patch.to_text(self.registry));
        Ok(Arc::new(Compiler::new(self.registry, &files, rate).with_taps(taps).load(self.path)?))
    }

    /// Plays a trial for at most `seconds`, and calls `visit` with each block of the output.
    pub fn listen(
        &self,
        plan: &Arc<Plan>,
        trial: &Trial,
        seconds: f64,
        mut visit: impl FnMut(&Script, &[Block]),
    ) -> Result<(), Error> {
        let mut script = Script::new(plan, &trial.play);
        let channels = crate::recording::channels_of(plan);
        while script.is_going(seconds) {
            let output = script.render().map(|wire| wire.to_block());
            visit(&script, &output[..channels]);
            if script.frame.is_multiple_of(64 * BLOCK as u64) {
                self.progress.advance(0.0)?;
            }
        }
        Ok(())
    }

    /// Whether the node, or a subpatch node that it is in, lets this kind of fault pass.
    pub fn allows(&self, site: usize, kind: Fault) -> bool {
        let name = kind.to_string();
        self.wiring.around(site).filter_map(Site::node).any(|node| node.allow.contains(&name))
    }

    /// A finding, unless it is allowed there.
    pub fn finding(
        &self,
        kind: Fault,
        site: usize,
        message: String,
        remedy: &str,
        trial: Option<&Trial>,
    ) -> Option<Finding> {
        let Site { file, place, .. } = self.site(site);
        (!self.allows(site, kind)).then(|| Finding {
            kind,
            diagnostic: Diagnostic::new(&**file, place.clone(), message).help(remedy),
            via: self
                .wiring
                .around(site)
                .skip(1)
                .last()
                .and_then(|outermost| outermost.place.node())
                .map(str::to_owned),
            reproduce: trial.filter(|_| !self.is_effect()).and_then(|trial| trial.command(self.path)),
        })
    }
}
