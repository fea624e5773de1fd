//! The derives for structs: components, resources and events.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprLit, Field, Lit, LitInt, LitStr, Member, Result, Token, Type,
    ext::IdentExt, parenthesized, parse::Parse, spanned::Spanned,
};

use crate::Site;

#[derive(PartialEq)]
pub enum Role {
    Component,
    Resource,
    Event,
}

pub fn derive(input: &DeriveInput, role: Role) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(name, "use a struct; an enum with `#[derive(Label)]` can be one of its fields"));
    };
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(&input.generics, "a schema has one name, so the struct cannot be generic"));
    }
    let Site { ecs, engine } = Site::find();
    let Options { rules, builders } = options(&input.attrs, &role)?;
    let (text, doc) = (name.unraw().to_string(), doc(&input.attrs));
    let fields = data.fields.iter().zip(data.fields.members());
    let fields = fields.map(|(field, member)| describe(field, &member, data.fields.len(), &ecs));
    let fields = fields.collect::<Result<Vec<_>>>()?;
    let declaration = quote! {
        // SAFETY: each offset and type is that of a field of `Self`.
        unsafe { #ecs::Declaration::of::<Self>(#text, const { #ecs::for_tools(#doc) }, #engine, &[#(#fields),*]) } #(#rules)*
    };
    let builders = builders.then(|| {
        let methods = data.fields.iter().filter_map(builder);
        quote!(impl #name { #(#methods)* })
    });
    let only = data.fields.iter().filter(|_| data.fields.len() == 1);
    let floats = only.map(|Field { ty, .. }| {
        // With a lifetime in it, a bound that does not hold only leaves the trait out.
        quote! {
            // SAFETY: the struct is its one field.
            unsafe impl #ecs::Floats for #name where for<'a> #ty: #ecs::Floats {
                const COUNT: usize = <#ty as #ecs::Floats>::COUNT;
            }
        }
    });
    let implementation = match role {
        Role::Component => quote!(impl #ecs::Component for #name {
            fn declaration() -> #ecs::Declaration { #declaration }
        }),
        Role::Event => quote!(impl #ecs::Event for #name {
            fn declaration() -> #ecs::Declaration { #declaration }
        }),
        Role::Resource => quote!(impl #ecs::Resource for #name {
            fn declaration() -> #ecs::Declaration { #declaration }
        }),
    };
    Ok(quote!(#implementation #builders #(#floats)*))
}

#[derive(Default)]
struct Options {
    /// Calls to make on the declaration.
    rules: Vec<TokenStream>,
    builders: bool,
}

fn options(attributes: &[Attribute], role: &Role) -> Result<Options> {
    let mut options = Options::default();
    let ours = |attribute: &&Attribute| ["component", "resource", "event"].iter().any(|n| attribute.path().is_ident(n));
    for attribute in attributes.iter().filter(ours) {
        attribute.parse_nested_meta(|meta| {
            let types = || -> Result<Vec<Type>> {
                let list;
                parenthesized!(list in meta.input);
                Ok(list.parse_terminated(Type::parse, Token![,])?.into_iter().collect())
            };
            match meta.path.require_ident()?.to_string().as_str() {
                "builders" => options.builders = true,
                _ if *role != Role::Component => return Err(meta.error("expected `builders`")),
                "requires" => options.rules.extend(types()?.iter().map(|ty| quote!(.requires::<#ty>()))),
                "relationship" => options.rules.extend(types()?.iter().map(|ty| quote!(.relationship::<#ty>()))),
                "cascade" => options.rules.push(quote!(.cascade())),
                "sparse" => options.rules.push(quote!(.sparse())),
                "limit" => {
                    let limit: LitInt = meta.value()?.parse()?;
                    options.rules.push(quote!(.limit(#limit)));
                }
                _ => {
                    let known = "expected `requires`, `builders`, `sparse`, `limit`, `relationship` or `cascade`";
                    return Err(meta.error(known));
                }
            }
            Ok(())
        })?;
    }
    Ok(options)
}

/// The `FieldDeclaration` of one field, out of `count`.
fn describe(field: &Field, member: &Member, count: usize, ecs: &TokenStream) -> Result<TokenStream> {
    let name = match member {
        Member::Named(name) => name.unraw().to_string().to_lower_camel_case(),
        Member::Unnamed(_) if count == 1 => "value".into(),
        Member::Unnamed(index) => index.index.to_string(),
    };
    let (mut unit, mut derived) = (String::new(), false);
    let (mut min, mut max) = (quote!(::core::option::Option::None), quote!(::core::option::Option::None));
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("field")) {
        attribute.parse_nested_meta(|meta| {
            let bound = || meta.value()?.parse().map(|it: Expr| quote!(::core::option::Option::Some((#it) as f64)));
            match meta.path.require_ident()?.to_string().as_str() {
                "unit" => unit = meta.value()?.parse::<LitStr>()?.value(),
                "min" => min = bound()?,
                "max" => max = bound()?,
                "derived" => derived = true,
                _ => return Err(meta.error("expected `unit`, `min`, `max` or `derived`")),
            }
            Ok(())
        })?;
    }
    let (ty, doc) = (&field.ty, doc(&field.attrs));
    let codec = quote_spanned!(ty.span()=> #ecs::Codec::of::<#ty>());
    Ok(quote!(#ecs::FieldDeclaration {
        name: #name, doc: const { #ecs::for_tools(#doc) }, unit: #unit, min: #min, max: #max, derived: #derived,
        offset: ::core::mem::offset_of!(Self, #member), codec: #codec,
    }))
}

fn builder(field: &Field) -> Option<TokenStream> {
    let (name, ty, visibility) = (field.ident.as_ref()?, &field.ty, &field.vis);
    let (method, doc) = (format_ident!("with_{}", name.unraw()), format!("Sets `{}`.", name.unraw()));
    // Numbers are taken as they are, because a literal cannot be inferred through `Into`.
    let text = matches!(ty, Type::Path(path) if path.path.is_ident("String"));
    let (input, value) =
        if text { (quote!(impl Into<#ty>), quote!(value.into())) } else { (quote!(#ty), quote!(value)) };
    Some(quote! {
        #[doc = #doc]
        #[must_use]
        #visibility fn #method(mut self, value: #input) -> Self {
            self.#name = #value;
            self
        }
    })
}

/// The doc comment, with each paragraph on one line.
fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => Some(text.value()),
        _ => None,
    };
    let lines: Vec<_> = attributes.iter().filter_map(line).map(|line| line.trim().to_owned()).collect();
    lines.split(String::is_empty).map(|paragraph| paragraph.join(" ")).collect::<Vec<_>>().join("\n\n")
}
