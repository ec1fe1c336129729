#[derive(Default)]
pub struct Check;
impl Check {
    pub fn is_busy(&self) -> bool {
        false
    }
    pub fn start(&mut self, _: &egui::Context, _: &crate::tab::Tab) {}
    pub fn show(&mut self, _: &egui::Context, _: &mut [crate::tab::Tab]) {}
}
