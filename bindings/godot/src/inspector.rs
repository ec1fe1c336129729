//! A player's parameters in the inspector. One that is null shows the patch's default, where Godot's
//! own editors would show the minimum.

use godot::classes::control::SizeFlags;
use godot::classes::{
    Button, Control, EditorInspectorPlugin, EditorInterface, EditorProperty, EditorSpinSlider, HBoxContainer,
    IEditorInspectorPlugin, IEditorProperty, OptionButton,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use patchcue::graph::Param;

use crate::parameters;
use crate::stream::AudioStreamPatchcue;

#[derive(GodotClass)]
#[class(base = EditorInspectorPlugin, init, tool, internal)]
pub struct PatchcueInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for PatchcueInspector {
    /// Any object may be given a patch while it is being inspected.
    fn can_handle(&self, _object: Option<Gd<Object>>) -> bool {
        true
    }

    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _kind: VariantType,
        property: GString,
        _hint: PropertyHint,
        _hint_string: GString,
        _usage: PropertyUsageFlags,
        _is_wide: bool,
    ) -> bool {
        let Some((stream, param)) = object.and_then(|player| param_of(&player, &property.to_string())) else {
            return false;
        };
        let row = PatchcueParameter::of(param);
        stream.signals().changed().connect_other(&row, PatchcueParameter::follow_reload);
        self.base_mut().add_property_editor(&property, &row);
        true
    }
}

fn param_of(player: &Gd<Object>, property: &str) -> Option<(Gd<Resource>, Param)> {
    let name = property.strip_prefix("parameters/")?;
    let stream = player.get("stream").try_to::<Gd<AudioStreamPatchcue>>().ok()?;
    let param = stream.bind().plan()?.params().get(name)?.clone();
    Some((stream.upcast(), param))
}

enum Field {
    Number(Gd<EditorSpinSlider>),
    Choice(Gd<OptionButton>),
}

/// One parameter's row: its value, and once it is set a button that goes back to the default.
#[derive(GodotClass)]
#[class(base = EditorProperty, no_init, tool, internal)]
struct PatchcueParameter {
    param: Param,
    field: Field,
    reset: Gd<Button>,
    base: Base<EditorProperty>,
}

impl PatchcueParameter {
    fn of(param: Param) -> Gd<Self> {
        let field = Field::new(&param);
        let mut control = field.control();
        control.set_h_size_flags(SizeFlags::EXPAND_FILL);
        let reset = reset_button();
        let mut line = HBoxContainer::new_alloc();
        line.add_child(&control);
        line.add_child(&reset);

        let mut row = Gd::from_init_fn(|base| Self { param, field, reset, base });
        row.add_child(&line);
        row.add_focusable(&control);
        let this = row.bind();
        this.reset.signals().pressed().connect_other(&row, |row| row.change(Variant::nil()));
        match &this.field {
            Field::Number(slider) => slider
                .signals()
                .value_changed()
                .connect_other(&row, |row, value| row.change(value.to_variant())),
            Field::Choice(menu) => menu.signals().item_selected().connect_other(&row, |row, index| {
                row.change(row.param.choices[index as usize].to_variant());
            }),
        };
        drop(this);
        row
    }

    /// A saved patch may have other parameters, ranges and defaults.
    fn follow_reload(&mut self) {
        if let Some(mut player) = self.base().get_edited_object() {
            player.call_deferred("notify_property_list_changed", &[]);
        }
    }

    fn change(&mut self, value: Variant) {
        let property = self.base().get_edited_property();
        self.base_mut().emit_changed(&property, &value);
    }
}

#[godot_api]
impl IEditorProperty for PatchcueParameter {
    fn update_property(&mut self) {
        let Some(player) = self.base().get_edited_object() else { return };
        let value = player.get(&self.base().get_edited_property());
        self.reset.set_visible(!value.is_nil());
        let choice = self.param.choice(&value.to_string());
        let number = choice.map(f64::from).or_else(|| value.try_to_relaxed().ok());
        let number = number.unwrap_or(self.param.default.into());
        match &mut self.field {
            Field::Number(slider) => slider.set_value_no_signal(number),
            Field::Choice(menu) => menu.select(number as i32),
        }
    }

    fn set_read_only(&mut self, is_read_only: bool) {
        self.reset.set_disabled(is_read_only);
        match &mut self.field {
            Field::Number(slider) => slider.set_read_only(is_read_only),
            Field::Choice(menu) => menu.set_disabled(is_read_only),
        }
    }
}

impl Field {
    fn new(param: &Param) -> Self {
        if param.choices.is_empty() {
            let mut slider = EditorSpinSlider::new_alloc();
            slider.set_flat(true);
            slider.set_min(as_written(param.min));
            slider.set_max(as_written(param.max));
            slider.set_step(parameters::step(param));
            return Self::Number(slider);
        }
        let mut menu = OptionButton::new_alloc();
        menu.set_flat(true);
        menu.set_clip_text(true);
        for choice in &param.choices {
            menu.add_item(choice);
        }
        Self::Choice(menu)
    }

    fn control(&self) -> Gd<Control> {
        match self {
            Self::Number(slider) => slider.clone().upcast(),
            Self::Choice(menu) => menu.clone().upcast(),
        }
    }
}

/// A slider counts its steps from its minimum, so 0.1 must not become 0.100000001.
fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn reset_button() -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_flat(true);
    button.set_tooltip_text("Follow the patch's default");
    let theme = EditorInterface::singleton().get_editor_theme();
    button.set_button_icon(theme.and_then(|theme| theme.get_icon("ReloadSmall", "EditorIcons")).as_ref());
    button
}
