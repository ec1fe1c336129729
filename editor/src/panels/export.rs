#[derive(Default)]
pub struct Export {
    pub is_open: bool,
}
impl Export {
    pub fn is_busy(&self) -> bool {
        false
    }
    pub fn open(&mut self) {}
    pub fn start(&mut self, _: &egui::Context, _: &crate::tab::Tab, _: &std::path::Path) {}
    pub fn show(&mut self, _: &egui::Context) -> crate::edit::Outcome<bool> {
        Ok(false)
    }
}
