//! Checks what is written for a node's fields against its kind, and resolves the names in it.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_nodes::dsp::Random;
use patchcue_nodes::kinds::map::Curve;
use patchcue_nodes::{Field, Form, ItemKind, Kind, MAX_VALUE, PortType, Registry};

use super::instance::{Instance, Missing};
use super::{Faults, checks};
use crate::header::range_problem;
use crate::module::{Draw, Held, Input, Term};
use crate::{Diagnostic, Node, Place, Scaled, Value, path_beside};

/// Looking for the name that was meant takes time for each known name, so a file full of faults
/// gets it only for the first.
const MAX_SUGGESTIONS: usize = 50;

/// What names mean in one use of one patch.
pub(super) struct Scope<'a> {
    pub instance: Arc<Instance>,
    pub registry: &'a Registry,
    pub random: Random,
    /// What each parameter, then each trigger, stands for.
    pub controls: Vec<Term>,
}

impl Scope<'_> {
    pub fn random_of(&self, id: &str, node: &Node) -> Random {
        self.random.fork_named(node.seed.as_deref().unwrap_or(id))
    }
}

/// How much has been read so far, of what has a limit.
#[derive(Default)]
pub(super) struct Counts {
    pub nodes: usize,
    pub scaled_inputs: usize,
    pub items: usize,
}

/// Reads the fields of one node, or the patch's output. What is at fault reads as silence.
pub(super) struct Reader<'a> {
    scope: &'a Scope<'a>,
    id: Option<&'a str>,
    random: Random,
    /// The field that is being read.
    field: &'a str,
    faults: &'a mut Faults,
    counts: &'a mut Counts,
}

impl<'a> Reader<'a> {
    pub fn new(
        scope: &'a Scope,
        node: Option<(&'a str, &Node)>,
        faults: &'a mut Faults,
        counts: &'a mut Counts,
    ) -> Self {
        let random = node.map_or(scope.random, |(id, node)| scope.random_of(id, node));
        Self { scope, id: node.map(|(id, _)| id), random, field: "output", faults, counts }
    }

    pub fn output(&mut self, value: &Value) -> Input {
        if *value == Value::default() {
            self.fail("nothing is wired to the output".into());
        }
        self.input(&Field::audio("output"), value, self.random.fork_named("$output"))
    }

    pub fn tap(&mut self, wire: &str) -> Input {
        self.resolve(wire).map_or_else(Input::silent, |(term, _)| term.into())
    }

    /// One entry of a field that is a map.
    pub fn named_input(&mut self, field: &Field, name: &str, value: &Value) -> Input {
        self.field = field.name;
        self.input(field, value, self.random.fork_named(field.name).fork_named(name))
    }

    pub fn fields(&mut self, kind: &Kind, node: &'a Node) -> Vec<Held> {
        for name in node.fields.keys().filter(|name| kind.field(name).is_none()) {
            self.field = name;
            self.fail_near(
                format!("`{}` has no field `{name}`", kind.name),
                name,
                kind.fields.iter().map(|field| field.name),
            );
        }
        kind.fields.iter().map(|field| self.held(field, node.fields.get(field.name))).collect()
    }

    fn held(&mut self, field: &Field, value: Option<&Value>) -> Held {
        self.field = field.name;
        let name = field.name;
        let Some(value) = value else {
            return match field.form {
                Form::Signal => Held::Input(Term::Constant(field.default).into()),
                Form::Trigger => Held::Input(Term::Start.into()),
                Form::Signals => Held::Inputs(Vec::new()),
                Form::Items(_) => Held::Items(Vec::new()),
                Form::Choice(_) | Form::Number | Form::Count | Form::Params => Held::Number(field.default),
                Form::Clip | Form::Clips | Form::Loop | Form::Path => {
                    self.fail_held(format!("`{name}` is missing: it takes {}", expected(field.form)))
                }
            };
        };
        let random = self.random.fork_named(name);
        match (field.form, value) {
            (Form::Signal | Form::Trigger, _) => Held::Input(self.input(field, value, random)),
            (Form::Clip | Form::Loop, _) => Held::Inputs(vec![self.input(field, value, random)]),
            (Form::Signals | Form::Clips, Value::List(items))
                if field.form == Form::Signals || !items.is_empty() =>
            {
                Held::Inputs(
                    self.each(items, random, |reader, item, random| reader.input(field, item, random)),
                )
            }
            (Form::Items(kinds), Value::List(items)) => {
                let items = self.each(items, random, |reader, item, random| reader.item(kinds, item, random));
                Held::Items(items.into_iter().flatten().collect())
            }
            (Form::Choice(names), Value::Name(chosen)) => {
                let index = names.iter().position(|name| name == chosen);
                if index.is_none() {
                    self.fail_near(
                        format!("`{name}` takes {}, not `{chosen}`", expected(field.form)),
                        chosen,
                        names.iter().copied(),
                    );
                }
                Held::Number(index.unwrap_or(0) as f32)
            }
            (Form::Number | Form::Count, &Value::Number(number))
                if field.form == Form::Number || number.fract() == 0.0 =>
            {
                self.check_range(field, number);
                Held::Number(number)
            }
            (Form::Path, Value::Text(path)) => match checks::path_problem(path) {
                Some(problem) => self.fail_held(problem),
                None => Held::Path(path_beside(&self.scope.instance.loaded.file, path)),
            },
            (Form::Params, Value::Map(_)) => Held::Number(0.0),
            _ => self.fail_held(format!("`{name}` takes {}", expected(field.form))),
        }
    }

    /// Reads the entries of a list, each with random draws of its own.
    fn each<T>(
        &mut self,
        items: &[Value],
        random: Random,
        mut read: impl FnMut(&mut Self, &Value, Random) -> T,
    ) -> Vec<T> {
        self.counts.items += items.len();
        if self.counts.items > crate::limits::MAX_ITEMS {
            return Vec::new();
        }
        (0..).zip(items).map(|(index, item)| read(self, item, random.fork(index))).collect()
    }

    fn item(
        &mut self,
        kinds: &'static [ItemKind],
        value: &Value,
        random: Random,
    ) -> Option<(usize, Vec<Input>)> {
        let no_fields = IndexMap::new();
        let (name, given) = match value {
            Value::Item { kind, fields } => (kind.as_str(), fields),
            Value::Name(kind) => (kind.as_str(), &no_fields),
            _ => ("", &no_fields),
        };
        let Some(index) = kinds.iter().position(|kind| kind.name == name) else {
            let found = if name.is_empty() { String::new() } else { format!(", not `{name}`") };
            let message = format!("`{}` takes {}{found}", self.field, expected(Form::Items(kinds)));
            self.fail_near(message, name, kinds.iter().map(|kind| kind.name));
            return None;
        };
        let fields = kinds[index].fields;
        if let Some(unknown) = given.keys().find(|given| fields.iter().all(|field| field.name != *given)) {
            let known: Vec<_> = fields.iter().map(|field| field.name).collect();
            self.fail_near(
                format!("`{name}` has no field `{unknown}`; it has `{}`", known.join("` and `")),
                unknown,
                known,
            );
            return None;
        }
        let inputs = fields.iter().map(|field| match given.get(field.name) {
            Some(value) => self.input(field, value, random.fork_named(field.name)),
            None => self.fail(format!("`{name}` needs `{}`", field.name)),
        });
        Some((index, inputs.collect()))
    }

    fn input(&mut self, field: &Field, value: &Value, random: Random) -> Input {
        let wanted = match field.form {
            Form::Trigger => PortType::Trigger,
            Form::Clip | Form::Clips => PortType::Clip,
            Form::Loop => PortType::Loop,
            _ => PortType::Signal,
        };
        match (wanted, value) {
            (_, Value::Text(wire)) => match self.resolve(wire) {
                Some((term, found))
                    if found == wanted || (found, wanted) == (PortType::Trigger, PortType::Signal) =>
                {
                    term.into()
                }
                Some((_, found)) => self.fail(format!(
                    "`{wire}` is {}, but `{}` takes {}",
                    noun(found),
                    field.name,
                    noun(wanted)
                )),
                None => Input::silent(),
            },
            (PortType::Signal, &Value::Number(number)) => {
                self.check_range(field, number);
                Term::Constant(number).into()
            }
            (PortType::Signal, &Value::Range { min, max }) if min > max => self.fail(format!(
                "the range of `{}` has a `min` of {min}, above its `max` of {max}",
                field.name
            )),
            (PortType::Signal, &Value::Range { min, max }) => {
                self.check_range(field, min);
                self.check_range(field, max);
                Term::Draw(Draw { min, max, key: random.bits() }).into()
            }
            (PortType::Signal, Value::Scaled(scaled)) => self.scaled(field, scaled, random),
            (PortType::Signal | PortType::Trigger, Value::List(items)) => {
                // Only the sum has to be in range, and only if it is a constant.
                let part = field.range(-MAX_VALUE, MAX_VALUE);
                let items =
                    self.each(items, random, |reader, item, random| reader.input(&part, item, random));
                let constants = items.iter().map(Input::constant);
                if let Some(sum) =
                    constants.sum::<Option<f32>>().filter(|_| !items.is_empty() && self.faults.is_empty())
                {
                    self.check_range(field, sum);
                }
                Input::sum(items)
            }
            (_, Value::Name(name)) => self.fail(format!(
                "`{}` takes {}, not `{name}`; a wire is in quotes, as in \"{name}\"",
                field.name,
                expected(field.form)
            )),
            _ => self.fail(format!("`{}` takes {}", field.name, expected(field.form))),
        }
    }

    fn scaled(&mut self, field: &Field, scaled: &Scaled, random: Random) -> Input {
        self.counts.scaled_inputs += 1;
        let by = self.input(&Field::signal("by", 0.0), &Value::Text(scaled.by.clone()), random);
        for end in scaled.over.into_iter().flatten() {
            self.check_range(&Field::signal("over", 0.0), end);
        }
        let [from_min, from_max] =
            scaled.source_range(self.scope.instance.params()).map(|end| Term::Constant(end).into());
        // The ends share their draws, so that a play's value is as far into its range all the way between them.
        let [to_min, to_max] = scaled.ends.each_ref().map(|end| self.input(field, end, random));
        Input::scaled(
            [by, from_min, from_max, to_min, to_max],
            scaled.curve_in(field.unit) == Curve::Exponential,
        )
    }

    /// What a wire's text names.
    fn resolve(&mut self, text: &str) -> Option<(Term, PortType)> {
        let Scope { instance, registry, controls, .. } = self.scope;
        let loaded = &instance.loaded;
        match instance.wire(registry, text) {
            Ok(wire) => {
                let from_node = Term::Wire { node: wire.site, output: wire.output };
                let control = controls.get(wire.site - instance.control_site(0));
                return Some((control.copied().unwrap_or(from_node), wire.carries));
            }
            Err(Missing::Control(name)) => {
                let known = loaded.controls.iter().map(String::as_str);
                self.fail_near(format!("there is no parameter or trigger `{name}`"), name, known);
            }
            Err(Missing::Node(id)) if loaded.controls.contains(id) => {
                self.fail(format!("there is no node `{id}`; the parameter or trigger is written \"${id}\""));
            }
            Err(Missing::Node(id)) => {
                let known = loaded.patch.nodes.keys().map(String::as_str);
                self.fail_near(format!("there is no node `{id}`"), id, known);
            }
            Err(Missing::Output { id, name, kind }) => {
                let known = kind.outputs.iter().map(|output| output.name);
                self.fail_near(format!("`{id}` has no output `{name}`"), name, known);
            }
            // That node has a fault of its own.
            Err(Missing::Kind) => {}
        }
        None
    }

    fn check_range(&mut self, field: &Field, value: f32) {
        if let Some(problem) = range_problem(field.name, value, field.min, field.max) {
            self.fail(problem);
        }
    }

    fn fail(&mut self, message: String) -> Input {
        self.fail_near(message, "", []);
        Input::silent()
    }

    fn fail_held(&mut self, message: String) -> Held {
        Held::Input(self.fail(message))
    }

    fn fail_near<'n>(&mut self, message: String, name: &str, known: impl IntoIterator<Item = &'n str>) {
        let place = match self.id {
            Some(id) => Place::Field { node: id.into(), field: self.field.into() },
            None => Place::Top(self.field.into()),
        };
        let fault = Diagnostic::new(&*self.scope.instance.loaded.file, place, message);
        self.faults.push(if self.faults.len() < MAX_SUGGESTIONS {
            fault.suggest(name, known)
        } else {
            fault
        });
    }
}

fn noun(port: PortType) -> &'static str {
    match port {
        PortType::Signal => "a signal",
        PortType::Trigger => "a trigger",
        PortType::Clip => "a clip",
        PortType::Loop => "the `loop` of a `Feedback`",
    }
}

fn expected(form: Form) -> String {
    match form {
        Form::Signal => "a number, a wire, a parameter, a range, a scaled input or a sum".into(),
        Form::Signals => "a list of signals".into(),
        Form::Trigger => "a wire from a trigger, or a list of them".into(),
        Form::Clip => "a wire from a clip".into(),
        Form::Clips => "a list of one or more wires from clips".into(),
        Form::Loop => "a wire from the `loop` of a `Feedback`, as in \"echo.loop\"".into(),
        Form::Choice(names) => format!("one of {}, without quotes", names.join(", ")),
        Form::Number => "a number, which cannot be wired".into(),
        Form::Count => "a whole number, which cannot be wired".into(),
        Form::Path => "a path in quotes".into(),
        Form::Items(kinds) => {
            let names: Vec<_> = kinds.iter().map(|kind| format!("{}(..)", kind.name)).collect();
            format!("a list of {}", names.join(", "))
        }
        Form::Params => "a map such as {\"name\": 1}".into(),
    }
}
