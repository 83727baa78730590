//! The `#[contract]` attribute, for use inside the `kubeverdict` crate only.

use proc_macro::TokenStream;
use quote::quote;
use syn::{Attribute, Error, Field, Ident, Item, parse_macro_input, parse_quote};

/// Marks a struct or a plain enum that `wit/` declares, so that this one Rust type serves every binding.
///
/// It derives the JSON form (camelCase), wasmtime's lifting and lowering (kebab-case) and the TypeScript
/// declaration. A `String` or `Option<String>` field marked `#[json]` holds JSON: WIT carries it as text, and the
/// JSON form holds it as a value.
#[proc_macro_attribute]
pub fn contract(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = parse_macro_input!(item as Item);
    let (shape, attributes) = match &mut item {
        Item::Struct(record) => {
            record.fields.iter_mut().for_each(annotate_field);
            (quote!(record), quote!(#[serde(rename_all = "camelCase")]))
        }
        Item::Enum(choice) => {
            for variant in &mut choice.variants {
                variant.attrs.push(wit_name(&variant.ident));
            }
            (quote!(enum), quote!(#[derive(Copy, Eq, Hash, PartialOrd, Ord)] #[repr(u8)]))
        }
        other => return Error::new_spanned(other, "expected a struct or an enum").into_compile_error().into(),
    };
    quote! {
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[cfg_attr(
            feature = "wasmtime",
            derive(wasmtime::component::ComponentType, wasmtime::component::Lift, wasmtime::component::Lower),
            component(#shape)
        )]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
        #attributes
        #item
    }
    .into()
}

fn annotate_field(field: &mut Field) {
    let before = field.attrs.len();
    field.attrs.retain(|attribute| !attribute.path().is_ident("json"));
    if field.attrs.len() < before {
        let required = matches!(&field.ty, syn::Type::Path(ty) if ty.path.is_ident("String"));
        let typescript = if required { "JsonObject" } else { "JsonObject | null" };
        field.attrs.push(parse_quote!(#[serde(serialize_with = "crate::object::serialize_embedded")]));
        field.attrs.push(parse_quote!(#[cfg_attr(feature = "typescript", tsify(type = #typescript))]));
    }
    field.attrs.extend(field.ident.as_ref().map(wit_name));
}

fn wit_name(ident: &Ident) -> Attribute {
    let mut name = String::new();
    for letter in ident.to_string().chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('-');
        }
        name.push(if letter == '_' { '-' } else { letter.to_ascii_lowercase() });
    }
    parse_quote!(#[cfg_attr(feature = "wasmtime", component(name = #name))])
}
