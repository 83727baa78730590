//! The functions that a CRD's rules may call, read from `signatures.txt`.

use std::sync::LazyLock;

use super::Type;

#[derive(Debug)]
pub(super) struct Overload {
    pub(super) name: &'static str,
    pub(super) is_method: bool,
    parameters: Vec<Type>,
    result: Type,
}

static OVERLOADS: LazyLock<Vec<Overload>> = LazyLock::new(|| {
    let mut overloads = Vec::new();
    for line in include_str!("signatures.txt").lines().filter(|line| !line.starts_with('#')) {
        let columns: Vec<_> = line.split(' ').collect();
        let [names, form, parameters, result, each @ ..] = columns.as_slice() else { continue };
        for stand_in in each.first().unwrap_or(&"dyn").split(',') {
            let stand_in = read_type(&mut stand_in.split(':'), &Type::Dyn);
            let read = |text: &'static str| read_type(&mut text.split(':'), &stand_in);
            overloads.extend(names.split(',').map(|name| Overload {
                name,
                is_method: *form == "m",
                parameters: parameters.split(',').filter(|text| *text != "-").map(read).collect(),
                result: read(result),
            }));
        }
    }
    overloads
});

pub(super) fn overloads(name: &str) -> impl Iterator<Item = &'static Overload> {
    OVERLOADS.iter().filter(move |overload| overload.name == name)
}

/// Reads `map:string:list:int`.
fn read_type(words: &mut std::str::Split<'static, char>, stand_in: &Type) -> Type {
    match words.next().unwrap_or("dyn") {
        "dyn" => Type::Dyn,
        "T" => stand_in.clone(),
        name @ ("list" | "optional") => Type::of(name, [read_type(words, stand_in)]),
        "map" => Type::of("map", [read_type(words, stand_in), read_type(words, stand_in)]),
        name => Type::simple(name),
    }
}

impl Overload {
    /// The result's type, if the overload takes these arguments.
    pub(super) fn apply(&self, arguments: &[Type]) -> Option<Type> {
        let mut bindings = Bindings::default();
        let fits = arguments.len() == self.parameters.len()
            && self.parameters.iter().zip(arguments).all(|(parameter, argument)| bindings.bind(parameter, argument));
        fits.then(|| bindings.substitute(&self.result))
    }
}

/// What `A` and `B` stand for in one call.
#[derive(Default)]
struct Bindings {
    a: Option<Type>,
    b: Option<Type>,
}

impl Bindings {
    fn slot(&mut self, parameter: &Type) -> Option<&mut Option<Type>> {
        match parameter.parts().0 {
            "A" => Some(&mut self.a),
            "B" => Some(&mut self.b),
            _ => None,
        }
    }

    fn bind(&mut self, parameter: &Type, argument: &Type) -> bool {
        if let Some(slot) = self.slot(parameter) {
            *slot = slot.as_ref().map_or(Some(argument.clone()), |bound| bound.join(argument));
            return slot.is_some();
        }
        let ((wanted, parameters), (found, arguments)) = (parameter.parts(), argument.parts());
        found == "dyn"
            || found == wanted && parameters.iter().zip(arguments).all(|(it, argument)| self.bind(it, argument))
    }

    fn substitute(&mut self, result: &Type) -> Type {
        match (self.slot(result), result) {
            (Some(bound), _) => bound.clone().unwrap_or(Type::Dyn),
            (None, Type::Named(name, inner)) => Type::Named(name, inner.iter().map(|it| self.substitute(it)).collect()),
            (None, other) => other.clone(),
        }
    }
}
