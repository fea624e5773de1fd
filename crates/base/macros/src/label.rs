//! `#[derive(Label)]`.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result, ext::IdentExt};

use crate::Site;

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let variants = match &input.data {
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => &data.variants,
        _ => return Err(Error::new_spanned(name, "a label is an enum whose variants have no fields")),
    };
    if !(1..=256).contains(&variants.len()) {
        return Err(Error::new_spanned(name, "a label has from 1 to 256 variants"));
    }
    let variants: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let labels = variants.iter().map(|variant| variant.unraw().to_string().to_lower_camel_case());
    let indices: Vec<_> = (0..=u8::MAX).take(variants.len()).collect();
    let (ecs, text) = (Site::find().ecs, name.to_string());
    Ok(quote! {
        impl #ecs::Label for #name {
            const NAME: &'static str = #text;
            const LABELS: &'static [&'static str] = &[#(#labels),*];

            fn index(&self) -> u8 {
                match self { #(Self::#variants => #indices),* }
            }

            fn from_index(index: u8) -> ::core::option::Option<Self> {
                match index {
                    #(#indices => ::core::option::Option::Some(Self::#variants),)*
                    _ => ::core::option::Option::None,
                }
            }
        }
    })
}
