//! The one line of news in the status bar.

use egui::{Context, Id};

const SECONDS: f64 = 8.0;

#[derive(Clone)]
pub struct StatusMessage {
    pub text: String,
    pub is_refusal: bool,
    until: f64,
}

pub fn tell(ctx: &Context, text: impl Into<String>) {
    post(ctx, text.into(), false);
}

/// Says why something was not done.
pub fn refuse(ctx: &Context, reason: impl Into<String>) {
    post(ctx, reason.into(), true);
}

fn post(ctx: &Context, text: String, is_refusal: bool) {
    let until = ctx.input(|input| input.time) + SECONDS;
    ctx.data_mut(|data| data.insert_temp(Id::NULL, StatusMessage { text, is_refusal, until }));
    ctx.request_repaint();
}

pub fn current(ctx: &Context) -> Option<StatusMessage> {
    let now = ctx.input(|input| input.time);
    let notice =
        ctx.data(|data| data.get_temp::<StatusMessage>(Id::NULL)).filter(|notice| notice.until > now)?;
    ctx.request_repaint_after_secs((notice.until - now) as f32);
    Some(notice)
}
